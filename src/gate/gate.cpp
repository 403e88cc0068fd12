#include "gate/gate.h"

#include "gate/check_list.h"

namespace clprobe {

GateResult judge_gate(const Report& report, GateTerms terms) {
  CheckList checklist;
  const DeviceList device_list(report);
  std::optional<DeviceList> baseline_devices;  // the checks refer to its lost devices
  check_report(report, device_list, terms.asked, checklist);
  if (terms.baseline) {
    narrow_probes(*terms.baseline, terms.asked);
    check_baseline(report, device_list, baseline_devices.emplace(*terms.baseline), terms,
                   checklist);
  }
  check_requirements(report, device_list, terms, checklist);
  apply_policy(terms, checklist);

  GateResult result{.verdict = GateVerdict::passed,
                    .fail_on = terms.fail_on.value_or(Severity::warning)};
  for (PlacedCheck& entry : checklist.entries()) {
    if (!entry.news.empty()) entry.check.message += " " + entry.news;
    if (!entry.is_repeat) result.checks.push_back(std::move(entry.check));
  }
  if (result.count(CheckStatus::undecided) > 0) result.verdict = GateVerdict::undecided;
  if (result.count(CheckStatus::failed) > 0) result.verdict = GateVerdict::failed;
  if (report.devices().empty()) result.verdict = GateVerdict::no_device;
  return result;
}

}  // namespace clprobe
