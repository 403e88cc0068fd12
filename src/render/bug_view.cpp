#include "render/bug_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/registry.h"
#include "clprobe/errors.h"
#include "model/json_codec.h"
#include "model/text.h"
#include "model/units.h"
#include "render/overview.h"
#include "rules/wrong_kernels.h"

namespace clprobe {
namespace {

constexpr std::size_t kBugLogBytes = 1000;

std::string symptom(const Failure& failure) {
  if (failure.kind == FailureKind::wrong_data) return "wrong results";
  const std::string what = failure.kind == FailureKind::error && failure.code
                               ? error_text(*failure.code)
                               : std::string(name_of(failure.kind));
  return failure.call.empty() ? what : what + " in " + failure.call;
}

std::string subject_of(const Fault& fault) {
  if (fault.failed_case) return fault.failed_case->id;
  return fault.limit != nullptr ? fault.limit->probe : fault.finding->subject;
}

void describe_case(const CaseResult& failed, BugReport& bug) {
  const Failure& failure = *failed.failure;
  bug.title = fmt::format("{} ({})", symptom(failure), failed.id);
  for (const CaseInfo& info : case_infos(probe_of(failed.id))) {
    if (info.id != failed.id || info.title.empty()) continue;
    Failure unnamed = failure;  // a title may name the call itself
    if (info.title.find(failure.call) != std::string::npos) unnamed.call.clear();
    bug.title = symptom(unnamed) + " for " + info.title;
  }
  bug.impact = name_of(failed.impact);
  bug.expected =
      failed.expected.empty() ? "every call succeeds, with the right results" : failed.expected;
  bug.seen = failed.seen.empty() ? describe(failure) : failed.seen;
  if (failure.kind == FailureKind::wrong_data && !failure.mismatches.empty()) {
    const Mismatch& first = failure.mismatches.front();
    const std::string& where = first.place.empty() ? first.subject : first.place;
    if (!first.expected.empty() && !where.empty()) bug.expected += " (" + where + ")";
  }
  bug.clause = failed.clause;
  bug.log = failure.log;
  if (const std::string cure = cure_sentence({&failed, 1}); !cure.empty())
    bug.remarks.push_back(cure);
  if (failed.result != Support::broken) {
    bug.remarks.push_back(fmt::format("The case's result is `{}`, which is no proof of a fault.",
                                      name_of(failed.result)));
  }
}

void describe_limit(const LimitResult& limit, BugReport& bug) {
  const Failure& failure = *limit.failure;
  const auto amount = [&](std::optional<std::uint64_t> size) {
    return quantity(size.value_or(0), limit.unit);
  };
  bug.title = fmt::format("{} at {} ({})", symptom(failure), amount(failure.size), limit.probe);
  bug.seen = fmt::format("at {}, {}", amount(failure.size), describe(failure));
  if (limit.works) bug.seen = fmt::format("it works up to {}; {}", amount(limit.works), bug.seen);
  if (const auto& worst = limit.worst_failure) {
    bug.seen += fmt::format("; at {}, {}", amount(worst->size), describe(*worst));
  }
  bug.log = failure.log;
  if (limit.query && limit.reported && failure.size <= limit.promised.value_or(*limit.reported)) {
    bug.expected = fmt::format("it works, since {} is {}", *limit.query, amount(limit.reported));
    bug.clause = "API specification, section 4.2, " + *limit.query;
  } else {
    bug.expected = "it works, or is refused with an error code";
    bug.remarks.emplace_back("The specification does not promise that this size works.");
  }
  if (limit.verdict == Verdict::inconclusive) {
    bug.remarks.emplace_back("The probe's result is `inconclusive`, which is no proof of a fault.");
  }
}

// A rule's message says both what is required and what was answered.
void describe_finding(const Finding& finding, BugReport& bug) {
  bug.title = fmt::format("{} ({})", finding.id, finding.subject);
  bug.seen = finding.message;
  bug.clause = finding.clause;
  bug.log = finding.output;
  if (!finding.clause.empty()) bug.expected = "answers that meet the clause below";
}

void describe_machine(const Report& report, const Fault& fault, BugReport& bug) {
  const auto listed = [](std::vector<std::string> parts) {
    for (std::string& part : parts) part = std::string(trim(part));
    std::erase(parts, "");
    return join(parts, "; ");
  };
  bug.system = listed({report.host.os + " " + report.host.architecture, report.host.loader});
  for (const auto& [name, value] : report.host.variables)
    bug.variables.push_back(fmt::format("{}={}", name, value));
  bug.tool = report.tool.name + " " + report.tool.version;
  if (fault.platform == nullptr) return;
  bug.platform = listed(
      {fault.platform->name, fault.platform->properties.text("CL_PLATFORM_VERSION").value_or("")});
  bug.driver = fault.platform->driver;
  if (fault.device == nullptr) return;
  const Properties& device = fault.device->properties;
  const std::string version(trim(device.text("CL_DRIVER_VERSION").value_or("")));
  bug.device = listed({fault.device->name, device.text("CL_DEVICE_VERSION").value_or("")});
  bug.driver = listed({version, fault.platform->driver});
  bug.title = fmt::format("{} on {}: {}", trim(fault.platform->name + " " + version),
                          trim(fault.device->name), bug.title);
}

}  // namespace

BugReport bug_report(const Report& report, const std::vector<Fault>& faults) {
  const Fault& fault = faults.at(0);
  BugReport bug{.subject = subject_of(fault)};
  if (fault.finding != nullptr) {
    bug.finding = fault.finding->id;
    bug.impact = name_of(fault.finding->impact);
  }
  if (fault.failed_case) {
    describe_case(*fault.failed_case, bug);
  } else if (fault.limit != nullptr) {
    describe_limit(*fault.limit, bug);
  } else {
    describe_finding(*fault.finding, bug);
  }
  if (!fault.remark.empty()) bug.remarks.push_back(fault.remark);
  bug.log = tail(bug.log, kBugLogBytes);
  describe_machine(report, fault, bug);
  try {
    bug.reproducer = reproducer(report, fault);
    if (has_changed(fault)) {
      bug.remarks.emplace_back(
          "The probe has changed since the report was made, so the reproducer may not show the "
          "same fault.");
    }
  } catch (const UserError& error) {
    bug.remarks.push_back(fmt::format("There is no reproducer: {}.", error.what()));
  }
  std::vector<std::string> others;
  for (const Fault& other : faults) {
    if (&other == &fault) continue;
    const bool is_elsewhere = other.device != fault.device && other.device != nullptr;
    others.push_back(subject_of(other) + (is_elsewhere ? " on " + other.device->id : ""));
  }
  if (!others.empty())
    bug.remarks.push_back(fmt::format("The same report also holds {}.", some_of(others, 12)));
  return bug;
}

doc::Document bug_view(const BugReport& bug) {
  const auto table_of = [](std::vector<doc::Row> rows) {
    std::erase_if(rows, [](const doc::Row& row) { return row[1].text.empty(); });
    return doc::Table{.rows = std::move(rows)};
  };
  doc::Document view{
      bug.title,
      {table_of({{"Device", bug.device},
                 {"Platform", bug.platform},
                 {"Driver", bug.driver},
                 {"System", bug.system},
                 {"Variables", join(bug.variables, " ")}}),
       table_of({{"Expected", bug.expected},
                 {"Seen", bug.seen},
                 {"Clause", bug.clause},
                 {"Found by", fmt::format("{}, as {}{}{}", bug.tool, bug.finding,
                                          bug.finding.empty() ? "" : " of ", bug.subject)},
                 {"Impact", bug.impact}})}};
  for (const std::string& remark : bug.remarks) view.blocks.emplace_back(doc::Paragraph{remark});
  if (!bug.log.empty())
    view.blocks.emplace_back(doc::Section{"The driver's output", {log_code(bug.log)}});
  if (!bug.reproducer.empty())
    view.blocks.emplace_back(doc::Section{"Reproducer", {doc::Code{bug.reproducer, "c"}}});
  return view;
}

std::string bug_json(const BugReport& bug) { return json_file_text(encode(bug)); }

}  // namespace clprobe
