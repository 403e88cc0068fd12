#include "render/terminal.h"

#include <fmt/core.h>

#include <array>
#include <map>
#include <vector>

#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kFindingIndent = 9;

std::string tally(const std::vector<PlacedFinding>& findings) {
  std::array<std::uint64_t, 3> counts{};
  for (const PlacedFinding& placed : findings) {
    ++counts.at(static_cast<std::size_t>(placed.finding->severity));
  }
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const std::uint64_t count = counts.at(static_cast<std::size_t>(severity));
    if (count > 0) parts.push_back(quantity(count, std::string(name_of(severity)) + "s"));
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

// The same finding on several devices, as on a machine with ten identical cards, is told once.
struct SharedFinding {
  const Finding* finding;
  std::vector<const Device*> devices;
};

std::vector<SharedFinding> merge_alike(const std::vector<PlacedFinding>& findings) {
  std::vector<SharedFinding> merged;
  std::map<std::string, std::size_t> index_of;
  for (const auto& [device, finding] : findings) {
    const std::string key = join({finding->id, finding->subject, finding->message}, "\n");
    const auto [entry, is_new] = index_of.try_emplace(key, merged.size());
    if (is_new) merged.push_back({finding, {}});
    if (device != nullptr) merged[entry->second].devices.push_back(device);
  }
  return merged;
}

std::string heading(const SharedFinding& shared) {
  if (shared.devices.empty()) return shared.finding->id;
  if (shared.devices.size() == 1) {
    const Device& device = *shared.devices.front();
    return fmt::format("{} on {} {}", shared.finding->id, device.id, device.name);
  }
  std::vector<std::string> ids;
  ids.reserve(shared.devices.size());
  for (const Device* device : shared.devices) ids.push_back(device->id);
  return fmt::format("{} on {}", shared.finding->id, join(ids, ", "));
}

}  // namespace

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array kCodes{"", "1", "2", "1;31", "33", "32", "36"};
  if (!colour || ink == Ink::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(ink)), text);
}

Ink ink_of(Severity severity) {
  return std::array{Ink::cyan, Ink::yellow, Ink::red}.at(static_cast<std::size_t>(severity));
}

std::string paragraph(std::string_view text, std::size_t indent) {
  std::string lines;
  for (const std::string& line : wrap(printable(text), kTableWidth - indent)) {
    lines.append(indent, ' ').append(line).append("\n");
  }
  return lines;
}

std::string render_findings(const Report& report, const Style& style) {
  std::string out;
  if (!report.complete) out += style.paint(Ink::yellow, "This report is incomplete.") + "\n";
  for (const std::string& remark : report.remarks) out += paragraph(remark, 0);
  if (!out.empty()) out += "\n";

  const std::vector<PlacedFinding> findings = findings_worst_first(report);
  out += style.paint(Ink::bold, "Findings: " + tally(findings)) + "\n";
  std::string_view last_advice;
  for (const SharedFinding& shared : merge_alike(findings)) {
    const Finding& finding = *shared.finding;
    const std::string title = paragraph(heading(shared), kFindingIndent);
    out += "\n" + style.paint(ink_of(finding.severity),
                              pad_right(name_of(finding.severity), kFindingIndent));
    out += style.paint(Ink::bold, trim(title)) + "\n";
    out += paragraph(finding.message, kFindingIndent);
    if (finding.advice.empty()) continue;
    out +=
        paragraph(finding.advice == last_advice ? "To do: as above." : "To do: " + finding.advice,
                  kFindingIndent);
    last_advice = finding.advice;
  }
  return out;
}

}  // namespace clprobe
