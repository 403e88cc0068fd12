#include "compare/fleet.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// That a budget cut one machine's probe short is noise; that it has no result is worth a line.
bool is_fleet_noise(const Change& change) {
  const bool no_result = change.tried_after <= Tried::inconclusive;
  return change.kind == ChangeKind::not_compared && (change.before.empty() || !no_result);
}

}  // namespace

void FleetSurvey::add(const std::string& machine, const Report& report) {
  machines_.push_back(machine);
  note_troubles(report);
  std::set<std::string> names;
  for (const Device* device : report.devices()) names.emplace(trim(device->name));
  if (!names.empty()) machines_with_[names].push_back(machines_.size() - 1);
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) {
      const auto tidy = [](const std::string& text) { return join(split(text), " "); };
      groups_[{tidy(device.name), tidy(platform.name),
               tidy(device.properties.text("CL_DRIVER_VERSION").value_or(""))}]
          .push_back({machines_.size() - 1, device.id, store_.facts_of(platform, device)});
      limits_.add(device, machines_.size() - 1);
    }
  }
}

void FleetSurvey::add_unreadable(const std::string& machine, const std::string& message) {
  fleet_.unreadable.push_back({machine, message});
}

void FleetSurvey::note_troubles(const Report& report) {
  const std::string& machine = machines_.back();
  if (report.devices().empty()) fleet_.troubles.push_back({machine, "It has no device."});
  if (!report.complete) fleet_.troubles.push_back({machine, "Its report is incomplete."});
  for (const Finding& finding : report.findings) {
    const std::string message = fmt::format("{}: {}", finding.id, finding.message);
    if (finding.severity == Severity::error) {
      fleet_.troubles.push_back({machine, message});
    } else if (finding.severity == Severity::warning) {
      warnings_.try_emplace(finding.id + " " + finding.subject, SharedWarning{message})
          .first->second.machines.push_back(machines_.size() - 1);
    }
  }
}

// Clusters mix hardware, so a machine is named only where it is one of few that lack a device.
void FleetSurvey::note_missing_devices() {
  constexpr std::size_t kManyForEachOfFew = 3;
  for (const auto& [usual, many] : machines_with_) {
    if (many.size() < kManyForEachOfFew) continue;
    for (const auto& [names, few] : machines_with_) {
      if (many.size() < kManyForEachOfFew * few.size() ||
          !std::includes(usual.begin(), usual.end(), names.begin(), names.end())) {
        continue;
      }
      std::vector<std::string> missing;
      std::set_difference(usual.begin(), usual.end(), names.begin(), names.end(),
                          std::back_inserter(missing));
      const std::string message = fmt::format("It lacks {}, which {} machines like it have.",
                                              join(missing, " and "), many.size());
      for (const std::size_t machine : few)
        fleet_.troubles.push_back({machines_[machine], message});
    }
  }
}

FleetGroup FleetSurvey::judge_group(const std::vector<Member>& members) const {
  FleetGroup group{.devices = members.size()};
  std::vector<const Facts*> devices;
  std::map<std::size_t, std::size_t> devices_on;
  for (const Member& member : members) {
    devices.push_back(&member.facts);
    ++devices_on[member.machine];
  }

  auto counts = transformed(devices_on, [](const auto& entry) { return entry.second; });
  std::sort(counts.begin(), counts.end());
  const std::size_t median_count = counts[counts.size() / 2];
  for (const auto& [machine, count] : devices_on) {
    group.machines.push_back(machines_[machine]);
    if (count == median_count) continue;
    group.outliers.push_back(
        {machines_[machine],
         "",
         {{count < median_count ? ChangeKind::loss : ChangeKind::gain, FactKind::device, "devices",
           "", std::to_string(median_count), std::to_string(count)}}});
  }

  const Facts majority = usual_facts(devices);
  for (const Member& member : members) {
    if (member.facts == majority) continue;
    std::vector<Change> changes = compare_facts(majority, member.facts);
    std::erase_if(changes, is_fleet_noise);
    if (changes.empty()) continue;
    group.outliers.push_back({machines_[member.machine], member.device, std::move(changes)});
  }
  return group;
}

Fleet FleetSurvey::finish() && {
  fleet_.machines = machines_.size();
  // A warning that every machine has, such as a stale ICD file in their image, sets none apart.
  for (const auto& [key, warning] : warnings_) {
    if (warning.machines.size() >= machines_.size()) continue;
    for (const std::size_t machine : warning.machines) {
      fleet_.troubles.push_back({machines_[machine], warning.message});
    }
  }
  note_missing_devices();
  fleet_.matters = !fleet_.troubles.empty();
  for (const auto& [key, members] : groups_) {
    FleetGroup& group = fleet_.groups.emplace_back(judge_group(members));
    std::tie(group.name, group.platform, group.driver_version) = key;
    for (const FleetOutlier& outlier : group.outliers) {
      fleet_.matters |= std::ranges::any_of(outlier.changes, &Change::matters);
    }
  }
  std::stable_sort(fleet_.groups.begin(), fleet_.groups.end(), [](const auto& a, const auto& b) {
    return a.machines.size() > b.machines.size();
  });
  for (const PortableLimit& limit : std::move(limits_).take()) {
    fleet_.safe_limits.push_back({limit.property,
                                  limit.element,
                                  limit.label,
                                  limit.unit,
                                  limit.value,
                                  limit.measured,
                                  {},
                                  limit.unknown_on.size()});
    for (const std::size_t machine : limit.set_by)
      fleet_.safe_limits.back().set_by.push_back(machines_[machine]);
  }
  return std::move(fleet_);
}

}  // namespace clprobe
