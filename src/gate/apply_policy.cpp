// Waivers, severities, impacts and --fail-on: what turns findings into a verdict.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "catalog/findings.h"
#include "gate/check_list.h"
#include "gate/policy_text.h"
#include "model/selection.h"
#include "model/text.h"

namespace clprobe {
namespace {

// With no device, or only part of a report, there is nothing that a waiver could vouch for.
bool is_waivable(const GateCheck& check) {
  return find_finding_info(check.finding) != nullptr && check.finding != "nothing-to-check" &&
         check.finding != "report-incomplete" && check.kind != CheckKind::waiver;
}

// The subject as a policy has it: the same on every machine, and without control characters.
std::string typed_subject(const GateCheck& check, const GateTerms& terms) {
  const bool is_path =
      check.part_of.empty() && check.subject.find_first_of("/\\") != std::string::npos;
  return std::string(trim(printable(is_path ? terms.redact(check.subject) : check.subject)));
}

bool covers(const Waiver& waiver, const PlacedCheck& entry, const GateTerms& terms) {
  const GateCheck& check = entry.check;
  const DeviceRef& where = entry.where;
  return waiver.finding == check.finding && is_waivable(check) &&
         (waiver.subject.empty() || waiver.subject == check.subject ||
          waiver.subject == check.part_of || waiver.subject == typed_subject(check, terms)) &&
         (waiver.device.empty() ||
          (where.device != nullptr && selects(waiver.device, *where.platform, *where.device)));
}

void apply_waiver(const Waiver& waiver, const GateTerms& terms, CheckList& checklist) {
  const bool expired = waiver.until && *waiver.until < terms.today;
  bool used = false;
  for (PlacedCheck& entry : checklist.entries()) {
    if (!covers(waiver, entry, terms)) continue;
    used = true;
    // Whoever set the date meant the finding to fail from then on.
    entry.named_by_policy = true;
    if (expired) continue;
    entry.check.status = CheckStatus::waived;
    entry.check.reason = waiver.reason;
  }
  const std::string which = fmt::format("The waiver on line {} of the policy", waiver.line);
  if (expired) {
    checklist.add_note({}, CheckKind::waiver, "waiver-expired", waiver.finding,
                       fmt::format("{} expired on {:04}-{:02}-{:02}.", which,
                                   static_cast<int>(waiver.until->year()),
                                   static_cast<unsigned>(waiver.until->month()),
                                   static_cast<unsigned>(waiver.until->day())));
  } else if (!used) {
    checklist.add_note({}, CheckKind::waiver, "waiver-unused", waiver.finding,
                       which + " is unused: it matches no finding.");
  }
}

// The narrowest key decides: the case, its probe, and then the finding's id.
std::optional<Severity> chosen_severity(const GateCheck& check, const Policy& policy) {
  if (check.finding.empty() || check.finding == "nothing-to-check") return std::nullopt;
  const bool is_fault = check.kind == CheckKind::probe && check.finding != "probe-inconclusive" &&
                        check.finding != "result-contradictory";
  for (const std::string* key : {&check.subject, &check.part_of, &check.finding}) {
    const auto chosen = policy.severities.find(*key);
    if (chosen != policy.severities.end() && (is_fault || key == &check.finding))
      return chosen->second;
  }
  return std::nullopt;
}

void weigh(PlacedCheck& entry, const GateTerms& terms) {
  GateCheck& check = entry.check;
  bool open = check.status == CheckStatus::noted || check.status == CheckStatus::undecided;
  if (const auto chosen = chosen_severity(check, terms.policy)) {
    // A baseline accepts a finding only at the severity that the rules gave it.
    if (chosen > check.severity) {
      open |= check.status != CheckStatus::waived;
      check.baseline_accepts = false;
    }
    check.severity = chosen;
    entry.named_by_policy = true;
  }
  if (open && check.severity >= terms.fail_on.value_or(Severity::warning)) {
    const bool counts =
        check.impact == Impact::common || terms.fail_on || terms.baseline || entry.named_by_policy;
    check.tolerated = !counts;
    if (counts) check.status = CheckStatus::failed;
  }
  if (check.blocks() && is_waivable(check)) {
    check.waiver = waiver_text({.finding = check.finding,
                                .subject = typed_subject(check, terms),
                                .reason = terms.offered_reason},
                               entry.where);
  }
}

// A probe's check fares as the worst of its cases, and tells only of those that fare so.
void sum_up(GateCheck& whole, const std::vector<const GateCheck*>& cases) {
  const GateCheck& worst =
      **std::max_element(cases.begin(), cases.end(), [](const GateCheck* a, const GateCheck* b) {
        return std::tie(a->status, a->severity, a->impact) <
               std::tie(b->status, b->severity, b->impact);
      });
  whole.status = worst.status;
  whole.severity = worst.severity;
  whole.impact = worst.impact;
  whole.tolerated = worst.tolerated;
  whole.baseline_accepts = worst.baseline_accepts;
  whole.reason = worst.reason;
  whole.waiver.clear();
  std::vector<std::string> messages;
  for (const GateCheck* one : cases) {
    if (one->status != worst.status) continue;
    messages.push_back(one->message);
    whole.waiver += one->waiver;
  }
  if (messages.size() < cases.size() || whole.kind == CheckKind::baseline)
    whole.message = join(messages, " ");
}

}  // namespace

void apply_policy(const GateTerms& terms, CheckList& checklist) {
  for (const Waiver& waiver : terms.policy.waivers) apply_waiver(waiver, terms, checklist);
  std::map<std::size_t, std::vector<const GateCheck*>> cases_of_whole;
  for (PlacedCheck& entry : checklist.entries()) {
    weigh(entry, terms);
    if (entry.whole) cases_of_whole[*entry.whole].push_back(&entry.check);
  }
  for (const auto& [whole, cases] : cases_of_whole) sum_up(checklist.entries()[whole].check, cases);
}

}  // namespace clprobe
