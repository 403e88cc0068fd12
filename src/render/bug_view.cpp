#include "render/bug_view.h"

#include <fmt/format.h>

#include <algorithm>

#include "clprobe/errors.h"
#include "model/json_codec.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/overview.h"
#include "rules/fault_words.h"
#include "rules/wrong_kernels.h"

namespace clprobe {
namespace {

constexpr std::size_t kBugLogBytes = 1000;

std::string subject_of(const Fault& fault) {
  if (fault.failed_case) return fault.failed_case->id;
  return fault.limit != nullptr ? fault.limit->probe : fault.finding->subject;
}

void describe_case(const Fault& fault, BugReport& bug) {
  const CaseResult& failed = *fault.failed_case;
  const Failure& failure = *failed.failure;
  const BrokenCase broken = weighed(failed, fault.device->properties);
  const bool leads = fault.finding != nullptr && !fault.finding->title.empty() &&
                     !fault.finding->cases.empty() && fault.finding->cases.front() == failed.id;
  bug.title = leads ? fault.finding->title : fault_title({&broken, 1});
  bug.impact = name_of(failed.impact);
  bug.expected =
      failed.expected.empty() ? "every call succeeds, with the right results" : failed.expected;
  bug.seen = failed.seen.empty() ? describe(failure) : failed.seen;
  if (failure.kind == FailureKind::wrong_data && !failure.mismatches.empty()) {
    const Mismatch* worst = broken.weight.mismatch;
    const Mismatch shown = with_error_name(worst != nullptr ? *worst : failure.mismatches.front());
    bug.where = shown.place.empty() ? shown.subject : shown.place;
    if (!shown.expected.empty()) bug.expected = shown.expected;
    if (!shown.seen.empty()) bug.seen = shown.seen;
  }
  bug.clause = broken.known != nullptr ? broken.known->info.clause : failed.clause;
  if (broken.known != nullptr && broken.known->info.title != split(failed.id, "/").back())
    bug.tried = broken.known->info.title;
  if (broken.weight.ruling != nullptr) bug.remarks.emplace_back(broken.weight.ruling->remark);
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
  bug.title = limit_title(limit, failure);
  bug.seen = fmt::format("at {}, {}", amount(failure.size), describe(failure));
  if (limit.works) bug.seen = fmt::format("it works up to {}; {}", amount(limit.works), bug.seen);
  if (const auto& worst = limit.worst_failure) {
    bug.seen += fmt::format("; at {}, {}", amount(worst->size), describe(*worst));
  }
  bug.log = failure.log;
  if (limit.query && limit.reported && failure.size <= limit.promised.value_or(*limit.reported)) {
    bug.expected = fmt::format("it works, since {} is {}", *limit.query, amount(limit.reported));
    bug.clause = "API, Querying Devices: " + *limit.query;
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
  describe_system(report.host, bug);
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

void describe_others(const std::vector<Fault>& faults, BugReport& bug) {
  constexpr std::size_t kMostNamed = 12;
  const Fault& fault = faults.front();
  std::vector<std::string> alike;
  if (fault.finding != nullptr && contains(fault.finding->cases, bug.subject))
    alike = fault.finding->cases;
  std::vector<std::string> others;
  for (const Fault& other : faults) {
    const bool is_elsewhere = other.device != fault.device && other.device != nullptr;
    if (&other == &fault || (!is_elsewhere && contains(alike, subject_of(other)))) continue;
    others.push_back(subject_of(other) + (is_elsewhere ? " on " + other.device->id : ""));
  }
  std::erase(alike, bug.subject);
  if (!alike.empty())
    bug.remarks.push_back(fmt::format("These cases fail alike: {}.", some_of(alike, kMostNamed)));
  if (!others.empty()) {
    bug.remarks.push_back(
        fmt::format("The same report also holds {}.", some_of(others, kMostNamed)));
  }
}

}  // namespace

BugReport bug_report(const Report& report, const std::vector<Fault>& faults) {
  const Fault& fault = faults.at(0);
  BugReport bug{.subject = subject_of(fault)};
  if (fault.finding != nullptr) {
    bug.finding = fault.finding->id;
    bug.severity = name_of(fault.finding->severity);
    bug.impact = name_of(fault.finding->impact);
  }
  if (fault.failed_case) {
    describe_case(fault, bug);
  } else if (fault.limit != nullptr) {
    describe_limit(*fault.limit, bug);
  } else {
    describe_finding(*fault.finding, bug);
  }
  if (!fault.remark.empty()) bug.remarks.push_back(fault.remark);
  bug.links = links_of(bug.clause);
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
  describe_others(faults, bug);
  return bug;
}

void describe_system(const Host& host, BugReport& bug) {
  bug.system = trim(host.os + " " + host.architecture);
  if (!host.loader.empty()) bug.system += (bug.system.empty() ? "" : "; ") + host.loader;
  for (const auto& [name, value] : host.variables)
    bug.variables.push_back(fmt::format("{}={}", name, value));
}

doc::Document bug_view(const BugReport& bug) {
  const auto table_of = [](std::vector<doc::Row> rows) {
    std::erase_if(rows, [](const doc::Row& row) { return row[1].text.empty(); });
    return doc::Table{.rows = std::move(rows)};
  };
  std::vector<doc::Row> facts{
      {"Tried", bug.tried}, {"At", bug.where}, {"Expected", bug.expected}, {"Seen", bug.seen}};
  for (const ClauseLink& link : bug.links) {
    doc::Cell cell(link.text);
    cell.link = link.address;
    facts.push_back({"Clause", cell});
  }
  facts.push_back({"Found by", fmt::format("{}, as {}{}{}", bug.tool, bug.finding,
                                           bug.finding.empty() ? "" : " of ", bug.subject)});
  facts.push_back({"Severity", bug.severity});
  facts.push_back({"Impact", bug.impact});
  doc::Document view{bug.title,
                     {table_of({{"Device", bug.device},
                                {"Platform", bug.platform},
                                {"Driver", bug.driver},
                                {"System", bug.system},
                                {"Variables", join(bug.variables, " ")}}),
                      table_of(std::move(facts))}};
  for (const std::string& remark : bug.remarks) view.blocks.emplace_back(doc::Paragraph{remark});
  if (!bug.log.empty())
    view.blocks.emplace_back(doc::Section{"The driver's output", {log_code(bug.log)}});
  if (!bug.reproducer.empty())
    view.blocks.emplace_back(doc::Section{"Reproducer", {doc::Code{bug.reproducer, "c"}}});
  return view;
}

std::string bug_json(const BugReport& bug) { return json_file_text(encode(bug)); }

}  // namespace clprobe
