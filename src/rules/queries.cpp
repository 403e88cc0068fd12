// Queries that had no answer.

#include <fmt/format.h>

#include <algorithm>

#include "cases/registry.h"
#include "catalog/properties.h"
#include "rules/inspection.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

// Why a refusal or an odd answer need not be the driver's fault; empty if it is.
std::string_view excuse_for(const Inspection& at, const PropertyInfo& info) {
  if (info.is_vendor_query()) return "Vendors change their queries between releases.";
  const auto extension = extension_version(at.properties, info.since);
  if (info.has(kExperimental) || (extension && extension->major_number == 0)) {
    return "The driver follows a provisional version of the extension.";
  }
  if (!at.is_live()) return "The fault may lie with the program that asked.";
  return {};
}

// Ordinary programs read a limit, so they meet one that cannot be read.
Impact impact_of_no_answer(const Inspection& at, const std::string& property) {
  const auto aims_at_it = [&](const LimitProbe& probe) { return probe.info.query == property; };
  const bool is_limit = std::ranges::any_of(limit_probes(), aims_at_it);
  return is_limit && at.properties.find(property) == nullptr ? Impact::common : Impact::cosmetic;
}

void tell_failed_query(Inspection& at, const FailedQuery& query) {
  const Failure& failure = query.failure;
  const bool malformed = failure.kind == FailureKind::wrong_data;
  const std::string seen = fmt::format("Asked for {}, {}.", query.property,
                                       malformed ? failure.detail : describe(failure));
  const PropertyInfo* info = find_property(query.property);
  if (failure.died()) {
    const bool of_vendor = info != nullptr && info->is_vendor_query();
    at.add(failure.kind == FailureKind::crash ? "query-crash" : "query-hang", query.property,
           {Severity::error, of_vendor ? Impact::edge : Impact::common}, seen)
        .output = last_words(failure.log);
    return;
  }
  if (info != nullptr && info->has(kOfKernel)) {
    // Pasted text keeps the code, and not always the call that returned it.
    const std::string why =
        !at.is_live() && failure.code ? error_text(*failure.code) : describe(failure);
    at.add("test-kernel-failed", query.property, Severity::warning,
           failure.call.starts_with("clCreateContext")
               ? fmt::format(
                     "No context could be made on this device, so no program can use it: {}.", why)
               : fmt::format("A trivial kernel could not be built and queried: {}.", why));
    return;
  }
  // Other programs ask more than they may, and a refusal is then the right answer.
  if (info != nullptr && (info->has(kMayFail) || !is_available(*info, at.properties))) return;
  const std::string_view excuse = info != nullptr ? excuse_for(at, *info) : "";
  const char* id = malformed ? "query-malformed" : "query-failed";
  if (!excuse.empty()) {
    at.add(id, query.property, Severity::note, fmt::format("{} {}", seen, excuse));
  } else if (!malformed) {
    at.cite(id, query.property, seen + " Its version or one of its extensions promises an answer",
            {Severity::warning, impact_of_no_answer(at, query.property)});
  } else {
    // A number of the wrong width is harmless to a program that clears its variable first.
    const bool legible =
        at.properties.find(query.property) != nullptr && !at.properties.text(query.property);
    at.cite(
        id, query.property, seen + " The type is fixed",
        {legible ? Severity::warning : Severity::error, impact_of_no_answer(at, query.property)});
  }
}

}  // namespace

void inspect_queries(Inspection& at) {
  for (const FailedQuery& query :
       at.device != nullptr ? at.device->failed_queries : at.platform.failed_queries) {
    tell_failed_query(at, query);
  }
}

}  // namespace clprobe
