#include "gate/gate.h"

#include "gate/ledger.h"
#include "rules/rules.h"

namespace clprobe {

void narrow_probes(Report& report, const RunOptions& asked) {
  const auto unwanted = [&](const auto& result) { return !is_asked_for(result.probe, asked); };
  for (Device* device : report.devices()) {
    std::erase_if(device->limits, unwanted);
    std::erase_if(device->features, unwanted);
  }
  apply_rules(report);
}

GateResult judge_gate(const Report& report, GateTerms terms) {
  Ledger ledger;
  const Roster roster(report);
  std::optional<Roster> baseline_roster;  // the ledger refers to its lost devices
  check_report(report, roster, terms.asked, ledger);
  if (terms.baseline) {
    narrow_probes(*terms.baseline, terms.asked);
    check_baseline(report, roster, baseline_roster.emplace(*terms.baseline), terms, ledger);
  }
  check_requirements(report, roster, terms, ledger);
  apply_policy(terms, ledger);

  GateResult result{.verdict = GateVerdict::passed, .fail_on = terms.fail_on};
  for (LedgerEntry& entry : ledger.entries()) result.checks.push_back(std::move(entry.check));
  if (result.count(CheckStatus::undecided) > 0) result.verdict = GateVerdict::undecided;
  if (result.count(CheckStatus::failed) > 0) result.verdict = GateVerdict::failed;
  if (report.devices().empty()) result.verdict = GateVerdict::no_device;
  return result;
}

}  // namespace clprobe
