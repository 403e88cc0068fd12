#include "render/diff_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "model/text.h"
#include "model/units.h"
#include "render/overview.h"

namespace clprobe {
namespace {

constexpr std::size_t kMachinesOfGroup = 12;
constexpr std::size_t kMostItems = 6;

struct ChangeStyle {
  ChangeKind kind;
  const char* title;
  const char* mark;
  doc::Tone tone;
};

constexpr std::array<ChangeStyle, 4> kChangeStyles{{
    {ChangeKind::loss, "Losses", "-", doc::Tone::error},
    {ChangeKind::gain, "Gains", "+", doc::Tone::good},
    {ChangeKind::other, "Other changes", "~", doc::Tone::note},
    {ChangeKind::not_compared, "Not compared", "?", doc::Tone::faint},
}};

// The entries that came to the same lists, or left them, as one change. Some twenty lists of image
// formats usually change alike.
std::vector<Change> merged_lists(const std::vector<Change>& changes, Detail detail) {
  using Entry = std::tuple<std::string, std::string, std::string>;  // before, after, item
  std::map<Entry, std::vector<std::string>> lists_of;
  for (const Change& change : changes) {
    for (const std::string& item : change.items)
      lists_of[{change.before, change.after, item}].push_back(change.subject);
  }
  std::map<std::tuple<std::vector<std::string>, std::string, std::string>, std::vector<std::string>>
      items_of;
  for (const auto& [entry, lists] : lists_of) {
    const auto& [before, after, item] = entry;
    items_of[{lists, before, after}].push_back(item);
  }
  std::vector<Change> merged;
  for (const auto& [key, items] : items_of) {
    const auto& [lists, before, after] = key;
    std::string subject = join(lists, "; ");
    if (detail == Detail::brief && lists.size() > 2)
      subject = fmt::format("{} and {} more lists", lists.front(), lists.size() - 1);
    const std::size_t most =
        detail == Detail::brief && lists.size() > 1 ? kMostItems : items.size();
    merged.push_back(
        {.subject = subject, .before = before, .after = after, .items = {some_of(items, most)}});
  }
  return merged;
}

// A dump against an audit leaves every probe uncompared, for one and the same reason.
void add_changes(doc::Table& table, const ChangeStyle& style, const std::vector<Change>& changes,
                 std::string_view was, Detail detail) {
  const auto add = [&](const Change& change) {
    table.rows.push_back({{style.mark, style.tone}, describe(change, was)});
  };
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> uncompared;
  std::vector<Change> of_lists;
  for (const Change& change : changes) {
    if (change.kind != style.kind) continue;
    if (change.kind == ChangeKind::not_compared) {
      uncompared[{change.before, change.after}].push_back(change.subject);
    } else if (!change.items.empty()) {
      of_lists.push_back(change);
    } else {
      add(change);
    }
  }
  for (const Change& change : merged_lists(of_lists, detail)) add(change);
  for (const auto& [sides, names] : uncompared) {
    add({.kind = style.kind,
         .subject = join(names, ", "),
         .before = sides.first,
         .after = sides.second});
  }
}

std::string diff_heading(const DeviceDiff& device) {
  if (device.before.empty() && device.after.empty() && device.platform.empty())
    return device.name.empty() ? "The machine" : "The program " + device.name;
  const bool moved =
      !device.before.empty() && !device.after.empty() && device.before != device.after;
  return fmt::format("{} {} ({}){}", device.after.empty() ? device.before : device.after,
                     trim(device.name), trim(device.platform),
                     moved ? ", was " + device.before : "");
}

std::string diff_tally(const ReportDiff& diff) {
  std::map<ChangeKind, std::uint64_t> counts;
  for (const DeviceDiff& device : diff.devices) {
    for (const Change& change : device.changes) ++counts[change.kind];
  }
  const std::uint64_t losses = counts[ChangeKind::loss];
  if (!diff.matters && counts[ChangeKind::other] == 0) {
    return counts[ChangeKind::not_compared] == 0 ? "No differences."
                                                 : "No differences in what could be compared.";
  }
  return fmt::format("{} {}, {}, {}.", losses, losses == 1 ? "loss" : "losses",
                     quantity(counts[ChangeKind::gain], "gains"),
                     quantity(counts[ChangeKind::other], "other changes"));
}

doc::Section fleet_group(const FleetGroup& group, Detail detail) {
  doc::Section section{
      group.name.empty() ? "A device without a name" : group.name,
      {doc::Paragraph{fmt::format("{}, driver {}", group.platform,
                                  group.driver_version.empty() ? "unknown" : group.driver_version)},
       doc::Paragraph{fmt::format("{} on {}: {}", quantity(group.devices, "devices"),
                                  quantity(group.machines.size(), "machines"),
                                  some_of(group.machines, kMachinesOfGroup))}}};
  // Machines that differ in the same way are told together, and all of them are named.
  std::vector<std::pair<doc::Table, std::vector<std::string>>> alike;
  std::map<std::string, std::size_t> index_of;
  for (const FleetOutlier& outlier : group.outliers) {
    doc::Table table;
    for (const ChangeStyle& style : kChangeStyles)
      add_changes(table, style, outlier.changes, "usually", detail);
    std::string key;
    for (const Change& change : outlier.changes) key += describe(change);
    const auto [entry, is_new] = index_of.try_emplace(key, alike.size());
    if (is_new) alike.emplace_back(std::move(table), std::vector<std::string>());
    const bool several = group.devices > group.machines.size() && !outlier.device.empty();
    alike[entry->second].second.push_back(
        several ? fmt::format("{} ({})", outlier.machine, outlier.device) : outlier.machine);
  }
  for (auto& [table, machines] : alike) {
    section.blocks.emplace_back(
        doc::Section{"Differs: " + join(machines, ", "), {std::move(table)}});
  }
  return section;
}

doc::Section fleet_limits(const Fleet& fleet) {
  if (fleet.safe_limits.empty()) return {};
  doc::Table table{.head = {"limit", "value", "set by"}};
  for (const FleetLimit& limit : fleet.safe_limits) {
    std::string source = limit.set_by.size() == fleet.machines ? "all" : some_of(limit.set_by, 2);
    if (limit.measured) source += " (measured)";
    if (limit.unknown_on > 0) source += "; unknown on " + quantity(limit.unknown_on, "devices");
    table.rows.push_back(
        {limit.label, limit.value == 0 ? "none" : quantity(limit.value, limit.unit), source});
  }
  return {
      fleet.unreadable.empty() ? "Safe everywhere" : "Safe on every machine that was read",
      {std::move(table),
       doc::Paragraph{"A value is the smallest that is reported, or less where a probe measured "
                      "less. It was not always seen to work.",
                      doc::Tone::faint}}};
}

doc::Section fleet_troubles(std::string title, const std::vector<FleetTrouble>& troubles) {
  std::map<std::string, std::vector<std::string>> machines_with;
  for (const FleetTrouble& trouble : troubles)
    machines_with[trouble.message].push_back(trouble.machine);
  doc::Table table;
  for (const auto& [message, machines] : machines_with) {
    table.rows.push_back({{join(machines, ", "), doc::Tone::error}, doc::prose(message)});
  }
  return {std::move(title), {std::move(table)}};
}

// Extensions and features that the same devices have share a row.
void add_differences(doc::Table& table, const DeviceComparison& comparison, DifferenceKind kind,
                     const char* title, Detail detail) {
  const bool share_rows = kind == DifferenceKind::feature || kind == DifferenceKind::extension;
  std::vector<std::pair<const DeviceDifference*, std::vector<std::string>>> rows;
  std::map<std::vector<std::string>, std::size_t> index_of;
  for (const DeviceDifference& one : comparison.differences) {
    if (one.kind != kind) continue;
    const std::size_t index =
        share_rows ? index_of.try_emplace(one.values, rows.size()).first->second : rows.size();
    if (index == rows.size()) rows.push_back({&one, {}});
    rows[index].second.push_back(one.subject);
  }
  if (!rows.empty()) table.rows.push_back({title});
  for (const auto& [first, subjects] : rows) {
    doc::Row& row = table.rows.emplace_back();
    row.emplace_back(some_of(subjects, detail == Detail::brief ? 12 : subjects.size()));
    for (std::size_t i = 0; i < first->values.size(); ++i) {
      const std::string& value = first->values[i];
      const bool is_fault = kind == DifferenceKind::fault && first->fails[i];
      row.emplace_back(value.empty() ? "unknown" : value, is_fault        ? doc::Tone::error
                                                          : value.empty() ? doc::Tone::faint
                                                                          : doc::Tone::plain);
    }
  }
}

}  // namespace

doc::Document diff_view(const ReportDiff& diff, Detail detail) {
  doc::Document view{"What differs between two OpenCL reports"};
  for (const ChangeStyle& style : kChangeStyles) {
    doc::Section section{style.title};
    for (const DeviceDiff& device : diff.devices) {
      doc::Table table;
      add_changes(table, style, device.changes, "was", detail);
      if (!table.rows.empty())
        section.blocks.emplace_back(doc::Section{diff_heading(device), {std::move(table)}});
    }
    view.blocks.emplace_back(std::move(section));
  }
  for (const std::string& remark : diff.remarks) view.blocks.emplace_back(doc::Paragraph{remark});
  view.blocks.emplace_back(doc::Paragraph{diff_tally(diff), doc::Tone::plain, true});
  return view;
}

doc::Document fleet_view(const Fleet& fleet, Detail detail) {
  doc::Document view{"OpenCL devices across a fleet"};
  std::set<std::string_view> differing;
  for (const FleetGroup& group : fleet.groups) {
    view.blocks.emplace_back(fleet_group(group, detail));
    for (const FleetOutlier& outlier : group.outliers) differing.insert(outlier.machine);
  }
  std::set<std::string_view> troubled;
  for (const FleetTrouble& trouble : fleet.troubles) troubled.insert(trouble.machine);
  doc::append(
      view.blocks,
      {fleet_limits(fleet), fleet_troubles("In trouble", fleet.troubles),
       fleet_troubles("Unreadable", fleet.unreadable),
       doc::Paragraph{
           fmt::format("{} in {}: {} unlike their group, {} in trouble; {} unreadable.",
                       quantity(fleet.machines, "machines"),
                       quantity(fleet.groups.size(), "groups"), grouped(differing.size()),
                       grouped(troubled.size()), quantity(fleet.unreadable.size(), "files")),
           doc::Tone::plain, true}});
  return view;
}

doc::Document devices_view(const DeviceComparison& comparison, Detail detail) {
  doc::Document view{"OpenCL devices side by side"};
  doc::Table devices;
  doc::Table table{.head = {""}};
  for (const ComparedDevice& one : comparison.devices) {
    const std::string label =
        one.file == comparison.devices.front().file && one.file == comparison.devices.back().file
            ? one.id
            : one.file + " " + one.id;
    table.head.emplace_back(label);
    devices.rows.push_back(
        {label, fmt::format("{} ({}){}{}{}", trim(one.name), trim(one.platform),
                            one.driver_version.empty() ? "" : ", driver ", one.driver_version,
                            one.probed ? "" : "; not probed")});
  }
  view.blocks.emplace_back(std::move(devices));
  constexpr std::array kTitles{"Faults",     "Findings",        "Limits", "Versions and features",
                               "Extensions", "Other properties"};
  for (std::size_t kind = 0; kind < kTitles.size(); ++kind) {
    if (DifferenceKind(kind) == DifferenceKind::property && detail == Detail::brief) continue;
    add_differences(table, comparison, DifferenceKind(kind), kTitles.at(kind), detail);
  }
  doc::append(view.blocks, in_columns(table, detail));
  const auto others = static_cast<std::uint64_t>(std::ranges::count(
      comparison.differences, DifferenceKind::property, &DeviceDifference::kind));
  const std::uint64_t grave = comparison.differences.size() - others;
  view.blocks.emplace_back(doc::Paragraph{
      comparison.devices.empty() ? "No OpenCL device to work on."
      : grave + others == 0
          ? "No differences in what could be compared."
          : fmt::format("{} that can break a program, and {}{}.", quantity(grave, "differences"),
                        quantity(others, "others"),
                        others > 0 && detail == Detail::brief ? ", which --full shows" : ""),
      doc::Tone::plain, true});
  return view;
}

}  // namespace clprobe
