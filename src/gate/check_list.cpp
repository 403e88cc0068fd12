#include "gate/check_list.h"

#include <utility>

#include "catalog/findings.h"

namespace clprobe {

GateCheck& CheckList::add_passed(const DeviceRef& where, CheckKind kind, std::string subject,
                                 std::string message) {
  GateCheck check{.kind = kind, .subject = std::move(subject), .message = std::move(message)};
  if (where.device != nullptr) {
    check.device = where.device->id;
    check.device_name = where.device->name;
  }
  return entries_.emplace_back(PlacedCheck{where, std::move(check)}).check;
}

GateCheck& CheckList::add_finding(const DeviceRef& where, CheckKind kind, const Finding& finding) {
  GateCheck& check = add_passed(where, kind, finding.subject, finding.message);
  check.status = CheckStatus::noted;
  check.finding = finding.id;
  check.severity = finding.severity;
  check.impact = finding.impact;
  check.cause = finding.cause;
  check.harm = finding.harm;
  check.finding_title = finding.title;
  check.baseline_accepts =
      kind == CheckKind::probe || kind == CheckKind::rule || kind == CheckKind::baseline;
  check.advice = finding.advice;
  check.output = finding.output;
  return check;
}

GateCheck& CheckList::add_case_of(std::size_t whole, std::string id, std::string message) {
  PlacedCheck entry = entries_[whole];
  entry.whole = whole;
  entry.check.part_of = std::exchange(entry.check.subject, std::move(id));
  entry.check.message = std::move(message);
  return entries_.emplace_back(std::move(entry)).check;
}

GateCheck& CheckList::add_error(const DeviceRef& where, CheckKind kind, std::string_view id,
                                std::string_view subject, std::string message) {
  return add_finding(where, kind, make_finding(id, subject, Severity::error, std::move(message)));
}

GateCheck& CheckList::add_undecided(const DeviceRef& where, CheckKind kind, std::string_view id,
                                    std::string_view subject, std::string message) {
  GateCheck& check = add_note(where, kind, id, subject, std::move(message));
  check.status = CheckStatus::undecided;
  return check;
}

GateCheck& CheckList::add_note(const DeviceRef& where, CheckKind kind, std::string_view id,
                               std::string_view subject, std::string message) {
  GateCheck& check = add_error(where, kind, id, subject, std::move(message));
  check.severity.reset();
  return check;
}

}  // namespace clprobe
