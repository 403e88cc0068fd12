#include "render/diff_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

struct ChangeSection {
  ChangeKind kind;
  std::string_view title;
  std::string_view mark;
  Ink ink;
};

constexpr std::array<ChangeSection, 4> kChangeSections{{
    {ChangeKind::loss, "Losses", "-", Ink::red},
    {ChangeKind::gain, "Gains", "+", Ink::green},
    {ChangeKind::other, "Other changes", "~", Ink::cyan},
    {ChangeKind::not_compared, "Not compared", "?", Ink::dim},
}};

std::string diff_heading(const DeviceDiff& device) {
  if (device.before.empty() && device.after.empty() && device.name.empty()) return "The machine";
  const bool moved =
      !device.before.empty() && !device.after.empty() && device.before != device.after;
  return fmt::format("{} {} ({}){}", device.after.empty() ? device.before : device.after,
                     trim(device.name), trim(device.platform),
                     moved ? ", was " + device.before : "");
}

// A dump against an audit leaves every probe uncompared, for one and the same reason.
std::vector<std::string> uncompared_lines(const std::vector<Change>& changes,
                                          std::string_view was) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> subjects;
  for (const Change& change : changes) {
    if (change.kind == ChangeKind::not_compared) {
      subjects[{change.before, change.after}].push_back(change.subject);
    }
  }
  std::vector<std::string> lines;
  lines.reserve(subjects.size());
  for (const auto& [sides, names] : subjects) {
    lines.push_back(describe({.kind = ChangeKind::not_compared,
                              .subject = join(names, ", "),
                              .before = sides.first,
                              .after = sides.second},
                             was));
  }
  return lines;
}

std::string section_lines(const ChangeSection& section, const std::vector<Change>& changes,
                          std::string_view was, const Style& style) {
  std::vector<std::string> lines;
  if (section.kind == ChangeKind::not_compared) {
    lines = uncompared_lines(changes, was);
  } else {
    for (const Change& change : changes) {
      if (change.kind == section.kind) lines.push_back(describe(change, was));
    }
  }
  std::string out;
  for (const std::string& line : lines) {
    out += fmt::format("    {} {}\n", style.paint(section.ink, section.mark),
                       trim(paragraph(line, 6)));
  }
  return out;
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

}  // namespace

std::string render_changes(const std::vector<Change>& changes, std::string_view was,
                           const Style& style) {
  std::string out;
  for (const ChangeSection& section : kChangeSections)
    out += section_lines(section, changes, was, style);
  return out;
}

std::string render_diff(const ReportDiff& diff, const Style& style) {
  std::string out;
  for (const ChangeSection& section : kChangeSections) {
    std::string body;
    for (const DeviceDiff& device : diff.devices) {
      const std::string lines = section_lines(section, device.changes, "was", style);
      if (!lines.empty()) body += paragraph(diff_heading(device), 2) + lines;
    }
    if (!body.empty()) out += fmt::format("{}\n{}\n", style.paint(Ink::bold, section.title), body);
  }
  for (const std::string& remark : diff.remarks) out += paragraph(remark, 0);
  return out + style.paint(Ink::bold, diff_tally(diff)) + "\n";
}

}  // namespace clprobe
