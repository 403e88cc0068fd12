#include "gate/check_list.h"

#include <algorithm>

#include "catalog/findings.h"
#include "compare/figures.h"
#include "model/selection.h"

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
  check.advice = finding.advice;
  return check;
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

bool is_asked_for(std::string_view probe, const RunOptions& asked) {
  const ProbeInfo* info = known_probe(probe);
  if (info == nullptr) return asked.probes.empty();
  return is_selected(*info, {.probes = asked.probes, .skip = asked.skip, .beyond = true});
}

bool is_asked_for(const DeviceRef& device, const RunOptions& asked) {
  return asked.devices.empty() ||
         std::any_of(asked.devices.begin(), asked.devices.end(), [&](const std::string& selector) {
           return selects(selector, *device.platform, *device.device);
         });
}

std::vector<std::string> probes_run(const Device& device) {
  std::vector<std::string> ids;
  ids.reserve(device.limits.size() + device.features.size());
  for (const LimitResult& limit : device.limits) ids.push_back(limit.probe);
  for (const FeatureResult& feature : device.features) ids.push_back(feature.probe);
  return ids;
}

}  // namespace clprobe
