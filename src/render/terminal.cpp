#include "render/terminal.h"

#include <fmt/core.h>

#include <array>

#include "model/text.h"
#include "render/overview.h"

namespace clprobe {

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array kCodes{"", "1", "2", "1;31", "33", "32", "36"};
  if (!colour || ink == Ink::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(ink)), text);
}

std::string severity_heading(Severity severity, const std::string& title, const Style& style) {
  return "\n" + style.paint(ink_of(severity), pad_right(name_of(severity), kFindingIndent)) +
         style.paint(Ink::bold, trim(paragraph(title, kFindingIndent))) + "\n";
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

  out += style.paint(Ink::bold, "Findings: " + finding_counts(report)) + "\n";
  std::string_view last_advice;
  for (const MergedFinding& shared : merged_findings(report)) {
    const Finding& finding = *shared.finding;
    const std::string title =
        shared.place.empty() ? finding.id : finding.id + " on " + shared.place;
    out += severity_heading(finding.severity, title, style);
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
