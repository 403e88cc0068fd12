// Severities, waivers and --fail-on: what turns findings into a verdict.

#include <fmt/core.h>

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
  const bool is_path = check.subject.find_first_of("/\\") != std::string::npos;
  return std::string(trim(printable(is_path ? terms.redact(check.subject) : check.subject)));
}

bool covers(const Waiver& waiver, const PlacedCheck& entry, const GateTerms& terms) {
  const auto& [where, check] = entry;
  return waiver.finding == check.finding && is_waivable(check) &&
         (waiver.subject.empty() || waiver.subject == check.subject ||
          waiver.subject == typed_subject(check, terms)) &&
         (waiver.device.empty() ||
          (where.device != nullptr && selects(waiver.device, *where.platform, *where.device)));
}

void apply_waiver(const Waiver& waiver, const GateTerms& terms, CheckList& checklist) {
  const std::string which = fmt::format("The waiver on line {} of the policy", waiver.line);
  if (waiver.until && *waiver.until < terms.today) {
    checklist.add_note({}, CheckKind::waiver, "waiver-expired", waiver.finding,
                       fmt::format("{} expired on {:04}-{:02}-{:02}.", which,
                                   static_cast<int>(waiver.until->year()),
                                   static_cast<unsigned>(waiver.until->month()),
                                   static_cast<unsigned>(waiver.until->day())));
    return;
  }
  bool used = false;
  for (PlacedCheck& entry : checklist.entries()) {
    if (!covers(waiver, entry, terms)) continue;
    entry.check.status = CheckStatus::waived;
    entry.check.reason = waiver.reason;
    used = true;
  }
  if (used) return;
  checklist.add_note({}, CheckKind::waiver, "waiver-unused", waiver.finding,
                     which + " is unused: it matches no finding.");
}

}  // namespace

void apply_policy(const GateTerms& terms, CheckList& checklist) {
  for (const Waiver& waiver : terms.policy.waivers) apply_waiver(waiver, terms, checklist);
  for (auto& [where, check] : checklist.entries()) {
    if (const auto chosen = terms.policy.severities.find(check.finding);
        chosen != terms.policy.severities.end() && check.finding != "nothing-to-check") {
      check.severity = chosen->second;
    }
    const bool open = check.status == CheckStatus::noted || check.status == CheckStatus::undecided;
    if (open && check.severity >= terms.fail_on) check.status = CheckStatus::failed;
    if (check.blocks() && is_waivable(check)) {
      check.waiver = waiver_text(check.finding, typed_subject(check, terms), where);
    }
  }
}

}  // namespace clprobe
