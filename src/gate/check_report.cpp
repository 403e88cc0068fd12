// The checks that need neither a policy nor a baseline: the run, its probes and its findings.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cases/registry.h"
#include "compare/evidence.h"
#include "gate/check_list.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::string_view kInconclusive = "probe-inconclusive";

// A driver that died hides its devices, and an unstable device its results, so no record can vouch
// for them.
bool hides_results(std::string_view finding) {
  return finding == "driver-crash" || finding == "driver-hang" || finding == "device-unstable";
}

std::string ending_of(const std::string& id, std::string_view ending, const std::string& detail) {
  return fmt::format("{} ended as {}{}{}.", id, ending, detail.empty() ? "" : ": ", detail);
}

class DeviceCheck {
 public:
  DeviceCheck(const DeviceRef& ref, CheckList& checklist)
      : ref_(ref), device_(*ref.device), checklist_(checklist) {
    for (const LimitResult& limit : device_.limits) run_.insert(limit.probe);
    for (const FeatureResult& feature : device_.features) run_.insert(feature.probe);
  }

  void run(const RunOptions& asked) {
    const std::size_t first = checklist_.entries().size();
    if (device_.properties.all().empty()) {
      checklist_.add_undecided(ref_, CheckKind::run, "report-incomplete", "properties",
                               "The report holds no property of this device.");
    } else {
      checklist_.add_passed(ref_, CheckKind::run, "properties",
                            "The reported properties were judged.");
    }
    for (const Finding& finding : device_.findings) add_finding(finding);
    for (const LimitResult& limit : device_.limits) {
      const bool sized = limit.works && limit.verdict != Verdict::inconclusive;
      add_result(limit.probe, name_of(limit.verdict), contradiction(limit),
                 sized ? "it works up to " + quantity(*limit.works, limit.unit) : limit.reason);
    }
    for (const FeatureResult& feature : device_.features) {
      const std::string flaw = contradiction(feature);
      add_result(feature.probe, name_of(feature.result), flaw, feature.reason);
      if (!flaw.empty()) continue;
      for (const CaseResult& one : feature.cases) add_case(feature, one);
    }
    require_asked_results(asked);

    const bool dead = is_dead(device_);
    for (std::size_t i = first; dead && i < checklist_.entries().size(); ++i) {
      GateCheck& check = checklist_.entries()[i].check;
      if (check.kind == CheckKind::probe || check.subject == "device")
        check.baseline_accepts = false;
    }
  }

 private:
  void add_finding(const Finding& finding) {
    const bool doubts = finding.id == kInconclusive;
    (doubts ? doubt_of_ : fault_of_).try_emplace(finding.subject, checklist_.entries().size());
    for (const std::string& id : finding.cases) {
      fault_of_.try_emplace(std::string(probe_of(id)), checklist_.entries().size());
      fault_of_.try_emplace(id, checklist_.entries().size());
    }
    GateCheck& check = checklist_.add_finding(
        ref_, run_.contains(finding.subject) ? CheckKind::probe : CheckKind::rule, finding);
    if (doubts) check.status = CheckStatus::undecided;
    if (hides_results(finding.id)) check.baseline_accepts = false;
  }

  // The check which says that the probe is undecided, added if the rules gave none.
  std::size_t doubt(const std::string& probe, const std::string& message) {
    const auto [entry, is_new] = doubt_of_.try_emplace(probe, checklist_.entries().size());
    if (is_new) checklist_.add_undecided(ref_, CheckKind::probe, kInconclusive, probe, message);
    return entry->second;
  }

  void add_result(const std::string& probe, std::string_view ending, const std::string& flaw,
                  const std::string& detail) {
    if (!flaw.empty()) {
      checklist_
          .add_undecided(ref_, CheckKind::probe, "result-contradictory", probe,
                         fmt::format("The result of {} contradicts itself: {}.", probe, flaw))
          .baseline_accepts = false;
    } else if (ending == "inconclusive") {
      doubt(probe, ending_of(probe, ending, detail));
    } else if (!fault_of_.contains(probe) && !doubt_of_.contains(probe)) {
      checklist_.add_passed(ref_, CheckKind::probe, probe, ending_of(probe, ending, detail))
          .status = ending == "unsupported" ? CheckStatus::skipped : CheckStatus::passed;
    }
  }

  void add_case(const FeatureResult& feature, const CaseResult& one) {
    const std::string message = ending_of(one.id, name_of(one.result), one.reason);
    if (one.result == Support::broken && fault_of_.contains(one.id)) {
      GateCheck& check = checklist_.add_case_of(fault_of_[one.id], one.id, message);
      check.part_of = feature.probe;
      check.impact = one.impact;
    } else if (is_cut_off(one) || one.result == Support::inconclusive ||
               one.result == Support::broken) {
      checklist_.add_case_of(doubt(feature.probe, message), one.id, message);
    } else {
      const bool ran = one.result != Support::not_run && one.result != Support::unsupported;
      GateCheck& check = checklist_.add_passed(ref_, CheckKind::probe, one.id, message);
      check.status = ran ? CheckStatus::passed : CheckStatus::skipped;
      check.part_of = feature.probe;
    }
    if (one.result != Support::not_run) run_.insert(one.id);
  }

  void require_asked_results(const RunOptions& asked) {
    std::vector<std::string> missing;
    for (const ProbeInfo& probe : all_probe_infos()) {
      const bool named = !asked.probes.empty() || (asked.deep && probe.deep) ||
                         contains(asked.user_probes, probe.id);
      if (named && is_selected(probe, asked) && !run_.contains(probe.id))
        missing.emplace_back(probe.id);
    }
    for (const std::string& id : asked.probes) {
      const bool lacks_case = run_.contains(probe_of(id)) && !run_.contains(id);
      if (lacks_case && is_asked_for(id, asked)) missing.push_back(id);
    }
    if (missing.empty()) return;
    checklist_.add_undecided(
        ref_, CheckKind::run, "requirement-untested", "probes",
        fmt::format("The options ask for results that the report lacks: {}.", join(missing, ", ")));
  }

  const DeviceRef& ref_;
  const Device& device_;
  CheckList& checklist_;
  std::set<std::string, std::less<>> run_;  // the probes and cases that have a result
  // By subject or case, where in the list the first check is that finds fault, or that is
  // undecided.
  std::map<std::string, std::size_t> fault_of_;
  std::map<std::string, std::size_t> doubt_of_;
};

}  // namespace

void check_report(const Report& report, const DeviceList& device_list, const RunOptions& asked,
                  CheckList& checklist) {
  const std::vector<const Device*> devices = report.devices();
  for (const Finding& finding : report.findings) {
    checklist.add_finding({}, CheckKind::rule, finding).baseline_accepts =
        !hides_results(finding.id);
  }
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
  } else if (std::ranges::all_of(devices,
                                 [](const Device* device) { return !is_probed(*device); })) {
    checklist.add_note({}, CheckKind::run, "nothing-probed", "probes",
                       "No probe was run, so only what the drivers report was judged.");
  }
  for (const DeviceRef& ref : device_list.all()) {
    if (!ref.left_out) DeviceCheck(ref, checklist).run(asked);
  }
}

}  // namespace clprobe
