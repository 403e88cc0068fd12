#include <fmt/core.h>

#include <algorithm>

#include "kernel/diagnostics.h"
#include "model/text.h"
#include "render/kernel.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostDiagnostics = 20;
constexpr std::size_t kMostLogLines = 12;

// The source line and a caret, where they fit the width.
std::string quoted_source(const Diagnostic& diagnostic, const Style& style) {
  const std::string& text = diagnostic.text;
  const std::size_t start = text.find_first_not_of(" \t");
  if (start == std::string::npos) return "";
  const std::string indent(kFindingIndent + 2, ' ');
  const std::string line = printable(trim(text));
  if (indent.size() + display_width(line) >= kTableWidth) return "";
  std::string out = indent + line + "\n";
  if (diagnostic.column > start && diagnostic.column <= start + trim(text).size() + 1) {
    const std::size_t before =
        display_width(printable(text.substr(start, diagnostic.column - 1 - start)));
    out += indent + std::string(before, ' ') + style.paint(Ink::green, "^") + "\n";
  }
  return out;
}

// What a device printed when it failed without naming a place in the source.
std::string unplaced_words(const KernelCheck& check, const DeviceKernels& device) {
  if (!device.failure || has_placed_error(check, device)) return "";
  const std::vector<std::string> lines =
      split(device.failure->log.empty() ? device.log : device.failure->log, "\r\n");
  std::string out;
  for (std::size_t i = 0; i < std::min(lines.size(), kMostLogLines); ++i)
    out += paragraph(lines[i], kFindingIndent);
  if (lines.size() > kMostLogLines) out += paragraph("(--json has the rest)", kFindingIndent);
  return out;
}

}  // namespace

std::string render_compiler_messages(const KernelCheck& check, const Style& style) {
  std::string out;
  const std::size_t shown = std::min(check.diagnostics.size(), kMostDiagnostics);
  for (std::size_t i = 0; i < shown; ++i) {
    const Diagnostic& one = check.diagnostics[i];
    out += severity_heading(
        one.severity,
        fmt::format("{}:{}:{} on {}", one.file, one.line, one.column, join(one.devices, ", ")),
        style);
    out += paragraph(one.message, kFindingIndent) + quoted_source(one, style);
  }
  if (shown < check.diagnostics.size())
    out += fmt::format("\n{} more; --json has them all.\n", check.diagnostics.size() - shown);

  std::vector<std::pair<std::string, std::vector<std::string>>> logs;
  for (const DeviceKernels& device : check.devices) {
    const std::string words = unplaced_words(check, device);
    if (words.empty()) continue;
    auto same =
        std::find_if(logs.begin(), logs.end(), [&](const auto& log) { return log.first == words; });
    if (same == logs.end()) same = logs.insert(same, {words, {}});
    same->second.push_back(device.id);
  }
  for (const auto& [words, ids] : logs)
    out += severity_heading(Severity::error, "the driver's words on " + join(ids, ", "), style) +
           words;
  return out;
}

}  // namespace clprobe
