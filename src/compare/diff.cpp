#include "compare/diff.h"

#include <algorithm>

#include "compare/match.h"

namespace clprobe {
namespace {

std::string presence(const DeviceRef* ref) {
  return ref == nullptr ? "" : ref->left_out ? "left out by -d" : "present";
}

std::vector<Change> device_changes(const DevicePair& pair, bool before_complete,
                                   bool after_complete, FactStore& store) {
  const auto examined = [](const DeviceRef* ref) { return ref != nullptr && !ref->left_out; };
  if (examined(pair.before) && examined(pair.after)) {
    return compare_facts(store.facts_of(*pair.before->platform, *pair.before->device),
                         store.facts_of(*pair.after->platform, *pair.after->device));
  }
  ChangeKind kind = ChangeKind::not_compared;
  if (pair.after == nullptr && after_complete) kind = ChangeKind::loss;
  if (pair.before == nullptr && before_complete) kind = ChangeKind::gain;
  return {{kind, FactKind::device, "device", "", presence(pair.before), presence(pair.after)}};
}

}  // namespace

ReportDiff diff_reports(const Report& before, const Report& after) {
  ReportDiff diff;
  if (!before.complete) diff.remarks.emplace_back("The first report is incomplete.");
  if (!after.complete) diff.remarks.emplace_back("The second report is incomplete.");

  FactStore store;
  // A dump shows only the drivers that worked, so it says nothing of the others.
  if (before.source == after.source) {
    std::vector<Change> changes = compare_facts(store.facts_of(before), store.facts_of(after));
    if (!changes.empty()) diff.devices.push_back({.changes = std::move(changes)});
  }

  const DeviceList old_devices(before);
  const DeviceList new_devices(after);
  for (const DevicePair& pair : match_devices(old_devices, new_devices)) {
    const auto ignored = [](const DeviceRef* ref) { return ref == nullptr || ref->left_out; };
    if (ignored(pair.before) && ignored(pair.after)) continue;
    const DeviceRef& latest = pair.after != nullptr ? *pair.after : *pair.before;
    diff.devices.push_back({pair.before != nullptr ? pair.before->device->id : "",
                            pair.after != nullptr ? pair.after->device->id : "",
                            latest.device->name, latest.platform->name,
                            device_changes(pair, before.complete, after.complete, store)});
  }
  diff_sections(before, after, diff);
  diff.matters = std::ranges::any_of(diff.devices, [](const DeviceDiff& one) {
    return std::ranges::any_of(one.changes, &Change::matters);
  });
  return diff;
}

}  // namespace clprobe
