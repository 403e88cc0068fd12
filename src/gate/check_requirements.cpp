// A policy's [[require]] tables. A claim can fail a requirement, but only a probe can meet one.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cases/registry.h"
#include "compare/evidence.h"
#include "fit/resources.h"
#include "gate/check_list.h"
#include "model/lists.h"
#include "model/selection.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

struct Assessment {
  std::optional<bool> met;  // empty if the report cannot tell
  std::string evidence;     // a clause
  std::string advice;       // empty for the catalogue's
};

Assessment not_run(std::string_view id, const Report& report) {
  if (report.source == Source::imported) {
    return {std::nullopt, "clinfo output shows only what a driver claims",
            "Run `clprobe check` on the device itself, or on a report of `clprobe audit` from it."};
  }
  const ProbeInfo* probe = known_probe(id);
  return {std::nullopt,
          id == probe_of(id) ? "the probe was not run" : fmt::format("{} was not run", id),
          probe != nullptr && probe->beyond_only ? "This probe runs only with --beyond."
          : probe != nullptr && probe->deep
              ? "This probe runs only with --deep."
              : fmt::format("Run an audit whose --probe and --skip let {} run.", id)};
}

Assessment contradicted(const std::string& flaw) {
  return {std::nullopt, fmt::format("its result contradicts itself ({})", flaw),
          "Record the report again."};
}

// Whether the run was to try this very size, and did not see it work.
bool missed_own_trial(const LimitResult& limit, std::uint64_t need, const RunOptions& options) {
  const auto asked = options.required_sizes.find(limit.probe);
  return asked != options.required_sizes.end() && contains(asked->second, need) &&
         !contains(limit.required_sizes_held, need) && limit.works != need;
}

Assessment stopped_short(const LimitResult& limit, std::uint64_t need) {
  const std::string seen =
      "it was seen to work only up to " + quantity(limit.works.value_or(0), limit.unit);
  switch (limit.stopped_by) {
    case Stop::memory_budget:
      return {std::nullopt, "the memory budget stopped the probe, so " + seen,
              limit.unit == "bytes" ? fmt::format("Raise --memory-budget to somewhat more than {}.",
                                                  scaled_bytes(need))
                                    : "Raise --memory-budget."};
    case Stop::time:
      return {std::nullopt, "the probe ran out of time, so " + seen, "Raise --probe-time."};
    default:
      return {std::nullopt,
              limit.reason.empty() ? seen : fmt::format("{} ({})", seen, limit.reason)};
  }
}

Assessment assess_limit(const ProbeInfo& probe, std::uint64_t need, const Device& device,
                        const Report& report) {
  const KnownLimit known = known_limit(probe, device);
  const LimitResult* limit = device.limit(probe.id);
  const auto amount = [&](std::uint64_t size) { return quantity(size, probe.unit); };
  if (limit != nullptr && !contradiction(*limit).empty())
    return contradicted(contradiction(*limit));
  if (known.most == 0) {
    return {false,
            known.failure != nullptr ? "it fails at any size" : "the device does not support it"};
  }
  if (known.has_result() && known.works >= need) {
    if (missed_own_trial(*limit, need, report.options))
      return {std::nullopt, "the trial of that very size was undecided"};
    return {true, "it works up to " + amount(known.works)};
  }
  if (known.failure != nullptr && known.most < need)
    return {false, "it works only up to " + amount(known.works)};
  if (known.reported && *known.reported < need - std::min(need, known.rounding))
    return {false, "the device reports only " + amount(*known.reported)};
  if (limit == nullptr) return not_run(probe.id, report);
  if (known.has_result()) return stopped_short(*limit, need);
  return {std::nullopt, fmt::format("the probe was inconclusive ({})", limit->reason),
          limit->stopped_by == Stop::memory_budget ? "Raise --memory-budget." : ""};
}

Assessment assess_claim(const ProbeInfo& probe, std::uint64_t most, const Device& device) {
  const KnownLimit known = known_limit(probe, device, nullptr);
  if (!known.reported) {
    return {std::nullopt, fmt::format("the report lacks {}", probe.query),
            "Judge a report that has it."};
  }
  const std::uint64_t figure = *known.reported;
  const std::string evidence = "the device reports " + quantity(figure, probe.unit);
  if (std::max(figure, most) - std::min(figure, most) < known.rounding) {
    return {std::nullopt, evidence + ", as the listing rounds it",
            "Judge a report with the exact figure."};
  }
  return {figure <= most, evidence,
          figure <= most ? "" : "Use another device or driver, or raise reported_at_most."};
}

Assessment assess_result(std::string_view what, Support result, const std::string& reason) {
  std::string evidence = fmt::format("the {} ended as {}", what, name_of(result));
  if (!reason.empty()) evidence += fmt::format(" ({})", reason);
  if (result == Support::inconclusive) return {std::nullopt, evidence};
  return {result == Support::works, evidence};
}

// `id` is a probe's or a case's.
Assessment assess_feature(const std::string& id, const Device& device, const Report& report) {
  const FeatureResult* feature = device.feature(probe_of(id));
  if (feature == nullptr) return not_run(id, report);
  if (const std::string flaw = contradiction(*feature); !flaw.empty()) return contradicted(flaw);
  for (const CaseResult& one : feature->cases) {
    if (one.id == id && one.result != Support::not_run)
      return assess_result("case", one.result, one.reason);
    if (id == feature->probe && feature->result == Support::works && is_left_out(one))
      return not_run(one.id, report);
  }
  if (id != feature->probe && feature->result != Support::unsupported) return not_run(id, report);
  return assess_result("probe", feature->result, feature->reason);
}

class ExtensionList {
 public:
  explicit ExtensionList(const DeviceRef& ref)
      : known_(ref.device->properties.text("CL_DEVICE_EXTENSIONS").has_value()),
        names_(extensions(ref.device->properties)),
        of_device_(names_.begin(), names_.end()) {
    for (std::string& name : extensions(ref.platform->properties))
      of_platform_.insert(std::move(name));
  }

  Assessment assess(const std::string& name) {
    if (of_device_.contains(name)) return {true, "the device lists it"};
    if (of_platform_.contains(name)) return {true, "the platform lists it"};
    if (!known_) return {std::nullopt, "the report lacks the device's extensions"};
    if (names_.empty()) return {false, "the device lists no extension"};
    // Each hint reads the whole list, and many missing names are not typing errors.
    constexpr std::size_t kMostHints = 5;
    if (++missing_ > kMostHints) return {false, "the device does not list it"};
    return {false, "the device does not list it" + suggestion_clause(name, names_)};
  }

 private:
  bool known_;
  std::vector<std::string> names_;
  std::set<std::string> of_device_;
  std::set<std::string> of_platform_;
  std::size_t missing_ = 0;
};

Assessment assess_version(const Version& need, const Device& device) {
  const auto version = opencl_version(device.properties);
  if (!version) return {std::nullopt, "the report lacks the device's version"};
  return {*version >= need, "the device has " + version->text()};
}

void check_requirement(const Requirement& requirement, const DeviceRef& ref, const Report& report,
                       CheckList& checklist) {
  const auto enter = [&](const std::string& subject, const std::string& need,
                         const Assessment& assessment) {
    const std::string message =
        fmt::format("The policy requires {}, {} {}.", need, assessment.met == true ? "and" : "but",
                    assessment.evidence);
    constexpr CheckKind kKind = CheckKind::requirement;
    GateCheck& check =
        !assessment.met
            ? checklist.add_undecided(ref, kKind, "requirement-untested", subject, message)
        : *assessment.met
            ? checklist.add_passed(ref, kKind, subject, message)
            : checklist.add_error(ref, kKind, "requirement-not-met", subject, message);
    if (!assessment.advice.empty()) check.advice = assessment.advice;
  };
  if (requirement.opencl) {
    enter("opencl", "OpenCL " + requirement.opencl->text(),
          assess_version(*requirement.opencl, *ref.device));
  }
  for (const auto& [id, size] : requirement.limits) {
    const ProbeInfo& probe = *known_probe(id);
    enter(id, fmt::format("{} of {}", id, quantity(size, probe.unit)),
          assess_limit(probe, size, *ref.device, report));
  }
  for (const auto& [id, size] : requirement.reported_at_most) {
    const ProbeInfo& probe = *known_probe(id);
    enter(id, fmt::format("a reported {} of at most {}", id, quantity(size, probe.unit)),
          assess_claim(probe, size, *ref.device));
  }
  for (const std::string& id : requirement.features) {
    enter(id, id, assess_feature(id, *ref.device, report));
  }
  if (requirement.extensions.empty()) return;
  ExtensionList offered(ref);
  for (const std::string& name : requirement.extensions) {
    enter(name, name, offered.assess(name));
  }
}

void report_no_match(const std::string& selector, bool left_out, const Report& report,
                     CheckList& checklist) {
  const std::string message =
      fmt::format("The policy requires a device that matches \"{}\", but {}.", selector,
                  left_out ? "-d left it out" : "there is none");
  if (report.complete || left_out) {
    checklist.add_error({}, CheckKind::requirement, "required-device-missing", selector, message);
  } else {
    checklist.add_undecided({}, CheckKind::requirement, "requirement-untested", selector, message);
  }
}

}  // namespace

void check_requirements(const Report& report, const DeviceList& device_list, const GateTerms& terms,
                        CheckList& checklist) {
  for (const Requirement& requirement : terms.policy.requirements) {
    const std::string& selector = requirement.device;
    bool matched = false;
    bool left_out = false;
    for (const DeviceRef& ref : device_list.all()) {
      if (!selector.empty() && !selects(selector, *ref.platform, *ref.device)) continue;
      (ref.left_out ? left_out : matched) = true;
      if (!ref.left_out) {
        check_requirement(requirement, ref, report, checklist);
      } else if (is_asked_for(ref, terms.asked)) {
        checklist
            .add_undecided(
                ref, CheckKind::requirement, "requirement-untested", "device",
                "The policy has requirements for this device, but the audit left it out.")
            .advice = "Audit it too, or give `check` the same -d as the audit.";
      }
    }
    if (selector.empty()) continue;
    if (matched) {
      checklist.add_passed({}, CheckKind::requirement, selector,
                           fmt::format("A device matches \"{}\".", selector));
    } else {
      report_no_match(selector, left_out, report, checklist);
    }
  }
}

}  // namespace clprobe
