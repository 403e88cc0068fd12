#include "render/fleet_table.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "model/text.h"
#include "model/units.h"
#include "render/diff_table.h"

namespace clprobe {
namespace {

constexpr std::size_t kMachinesOfGroup = 12;
constexpr std::size_t kMachinesOfLimit = 2;
constexpr std::size_t kFleetLabelWidth = 32;
constexpr std::size_t kFleetValueWidth = 24;

std::string some_machines(const std::vector<std::string>& machines, std::size_t most) {
  if (machines.size() <= most + 1) return join(machines, ", ");
  const auto end = machines.begin() + static_cast<std::ptrdiff_t>(most);
  return fmt::format("{} and {} more", join({machines.begin(), end}, ", "),
                     grouped(machines.size() - most));
}

std::string fleet_group_text(const FleetGroup& group, const Style& style) {
  std::string out = style.paint(Ink::bold, trim(paragraph(group.name, 0))) + "\n";
  out += paragraph(fmt::format("{}, driver {}", group.platform,
                               group.driver_version.empty() ? "unknown" : group.driver_version),
                   2);
  out += paragraph(fmt::format("{} on {}: {}", quantity(group.devices, "devices"),
                               quantity(group.machines.size(), "machines"),
                               some_machines(group.machines, kMachinesOfGroup)),
                   2);
  // Machines that differ in the same way are told together, and all of them are named.
  std::vector<std::pair<std::string, std::vector<std::string>>> alike;
  std::map<std::string, std::size_t> index_of;
  for (const FleetOutlier& outlier : group.outliers) {
    std::string lines = render_changes(outlier.changes, "usually", style);
    const auto [entry, is_new] = index_of.try_emplace(lines, alike.size());
    if (is_new) alike.emplace_back(std::move(lines), std::vector<std::string>());
    const bool several = group.devices > group.machines.size() && !outlier.device.empty();
    alike[entry->second].second.push_back(
        several ? fmt::format("{} ({})", outlier.machine, outlier.device) : outlier.machine);
  }
  for (const auto& [lines, machines] : alike) {
    out += paragraph("Differs: " + join(machines, ", "), 2) + lines;
  }
  return out + "\n";
}

std::string fleet_limit_row(std::string_view label, std::string_view value,
                            std::string_view source) {
  constexpr std::size_t kIndent = 2 + kFleetLabelWidth + kFleetValueWidth + 1;
  return fmt::format("  {}{} {}", pad_right(label, kFleetLabelWidth),
                     pad_right(value, kFleetValueWidth), trim(paragraph(source, kIndent)));
}

std::string fleet_limits_text(const Fleet& fleet, const Style& style) {
  if (fleet.safe_limits.empty()) return "";
  std::string out =
      style.paint(Ink::bold, fleet.unreadable.empty() ? "Safe everywhere"
                                                      : "Safe on every machine that was read");
  out += "\n" + style.paint(Ink::dim, fleet_limit_row("limit", "value", "set by")) + "\n";
  for (const FleetLimit& limit : fleet.safe_limits) {
    std::string source = limit.set_by.size() == fleet.machines
                             ? "all"
                             : some_machines(limit.set_by, kMachinesOfLimit);
    if (limit.measured) source += " (measured)";
    if (limit.unknown_on > 0) source += "; unknown on " + quantity(limit.unknown_on, "devices");
    out += fleet_limit_row(limit.label,
                           limit.value == 0 ? "none" : quantity(limit.value, limit.unit), source) +
           "\n";
  }
  return out + "\n";
}

std::string fleet_troubles_text(std::string_view title, const std::vector<FleetTrouble>& troubles,
                                const Style& style) {
  if (troubles.empty()) return "";
  std::map<std::string, std::vector<std::string>> machines_with;
  for (const FleetTrouble& trouble : troubles)
    machines_with[trouble.message].push_back(trouble.machine);
  std::string out = style.paint(Ink::red, title) + "\n";
  for (const auto& [message, machines] : machines_with) {
    out += paragraph(join(machines, ", "), 2) + paragraph(message, 4);
  }
  return out + "\n";
}

}  // namespace

std::string render_fleet(const Fleet& fleet, const Style& style) {
  std::string out;
  std::set<std::string_view> differing;
  for (const FleetGroup& group : fleet.groups) {
    out += fleet_group_text(group, style);
    for (const FleetOutlier& outlier : group.outliers) differing.insert(outlier.machine);
  }
  std::set<std::string_view> troubled;
  for (const FleetTrouble& trouble : fleet.troubles) troubled.insert(trouble.machine);
  out += fleet_limits_text(fleet, style);
  out += fleet_troubles_text("In trouble", fleet.troubles, style);
  out += fleet_troubles_text("Unreadable", fleet.unreadable, style);
  const std::string tally =
      fmt::format("{} in {}: {} unlike their group, {} in trouble; {} unreadable.",
                  quantity(fleet.machines, "machines"), quantity(fleet.groups.size(), "groups"),
                  grouped(differing.size()), grouped(troubled.size()),
                  quantity(fleet.unreadable.size(), "files"));
  return out + style.paint(Ink::bold, tally) + "\n";
}

}  // namespace clprobe
