// The checks that need neither a policy nor a baseline: the run, its probes and its findings.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gate/check_list.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"

namespace clprobe {
namespace {

struct ProbeSummary {
  std::string probe;
  CheckStatus status;
  std::string message;
};

ProbeSummary summary_of(const std::string& probe, std::string_view ending, std::string detail) {
  const CheckStatus status = ending == "inconclusive"  ? CheckStatus::undecided
                             : ending == "unsupported" ? CheckStatus::skipped
                                                       : CheckStatus::passed;
  if (!detail.empty()) detail.insert(0, ": ");
  return {probe, status, fmt::format("{} ended as {}{}.", probe, ending, detail)};
}

std::vector<ProbeSummary> probe_summaries(const Device& device) {
  std::vector<ProbeSummary> summaries;
  for (const LimitResult& limit : device.limits) {
    const bool sized = limit.works && limit.verdict != Verdict::inconclusive;
    summaries.push_back(
        summary_of(limit.probe, name_of(limit.verdict),
                   sized ? "it works up to " + quantity(*limit.works, limit.unit) : limit.reason));
  }
  for (const FeatureResult& feature : device.features) {
    summaries.push_back(summary_of(feature.probe, name_of(feature.result), feature.reason));
  }
  return summaries;
}

void check_device(const DeviceRef& ref, const RunOptions& asked, CheckList& checklist) {
  const Device& device = *ref.device;
  if (device.properties.all().empty()) {
    checklist.add_undecided(ref, CheckKind::run, "report-incomplete", "properties",
                            "The report holds no property of this device.");
  } else {
    checklist.add_passed(ref, CheckKind::run, "properties", "The reported properties were judged.");
  }

  const std::vector<std::string> ids = probes_run(device);
  const std::set<std::string_view> run(ids.begin(), ids.end());
  std::set<std::string_view> found;
  std::set<std::string_view> doubted;
  for (const Finding& finding : device.findings) {
    GateCheck& check = checklist.add_finding(
        ref, run.contains(finding.subject) ? CheckKind::probe : CheckKind::rule, finding);
    found.insert(finding.subject);
    if (finding.id != "probe-inconclusive") continue;
    check.status = CheckStatus::undecided;
    doubted.insert(finding.subject);
  }
  for (ProbeSummary& summary : probe_summaries(device)) {
    if (summary.status == CheckStatus::undecided && !doubted.contains(summary.probe)) {
      checklist.add_undecided(ref, CheckKind::probe, "probe-inconclusive", summary.probe,
                              summary.message);
    } else if (!found.contains(summary.probe)) {
      checklist.add_passed(ref, CheckKind::probe, summary.probe, summary.message).status =
          summary.status;
    }
  }

  if (asked.probes.empty()) return;
  std::vector<std::string> missing;
  for (const ProbeInfo& probe : all_probe_infos()) {
    if (is_selected(probe, asked) && !run.contains(probe.id)) missing.emplace_back(probe.id);
  }
  if (missing.empty()) return;
  checklist.add_undecided(
      ref, CheckKind::run, "requirement-untested", "probes",
      fmt::format("--probe asks for results that the report lacks: {}.", join(missing, ", ")));
}

}  // namespace

void check_report(const Report& report, const Roster& roster, const RunOptions& asked,
                  CheckList& checklist) {
  const std::vector<const Device*> devices = report.devices();
  for (const Finding& finding : report.findings)
    checklist.add_finding({}, CheckKind::rule, finding);
  for (const Driver& driver : report.drivers) {
    if (!driver.unknown.contains("status")) continue;
    checklist.add_undecided({}, CheckKind::run, "report-incomplete", driver.library,
                            fmt::format("{} has the status {}, which only a later clprobe knows.",
                                        driver.library, driver.unknown.at("status").text));
  }
  if (!report.complete) {
    checklist.add_undecided(
        {}, CheckKind::run, "report-incomplete", "report",
        std::string(trim("The report is incomplete. " + join(report.remarks, " "))));
  }
  if (devices.empty()) {
    checklist.add_error({}, CheckKind::run, "nothing-to-check", "devices",
                        "There is no device to check.");
  } else if (std::all_of(devices.begin(), devices.end(),
                         [](const Device* device) { return probes_run(*device).empty(); })) {
    checklist.add_note({}, CheckKind::run, "nothing-probed", "probes",
                       "No probe was run, so only what the drivers report was judged.");
  }
  for (const DeviceRef& ref : roster.all()) {
    if (!ref.left_out) check_device(ref, asked, checklist);
  }
}

}  // namespace clprobe
