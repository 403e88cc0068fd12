#include "gate/gate.h"

#include "gate/check_list.h"

namespace clprobe {

GateResult judge_gate(const Report& report, GateTerms terms) {
  CheckList checklist;
  const Roster roster(report);
  std::optional<Roster> baseline_roster;  // the checks refer to its lost devices
  check_report(report, roster, terms.asked, checklist);
  if (terms.baseline) {
    narrow_probes(*terms.baseline, terms.asked);
    check_baseline(report, roster, baseline_roster.emplace(*terms.baseline), terms, checklist);
  }
  check_requirements(report, roster, terms, checklist);
  apply_policy(terms, checklist);

  GateResult result{.verdict = GateVerdict::passed,
                    .fail_on = terms.fail_on.value_or(Severity::warning)};
  for (PlacedCheck& entry : checklist.entries()) result.checks.push_back(std::move(entry.check));
  if (result.count(CheckStatus::undecided) > 0) result.verdict = GateVerdict::undecided;
  if (result.count(CheckStatus::failed) > 0) result.verdict = GateVerdict::failed;
  if (report.devices().empty()) result.verdict = GateVerdict::no_device;
  return result;
}

}  // namespace clprobe
