#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "kernel/diagnostics.h"
#include "model/lists.h"
#include "model/text.h"
#include "render/findings_view.h"
#include "render/kernel_figures.h"
#include "render/kernel_problems.h"
#include "render/overview.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostDiagnostics = 20;
constexpr std::size_t kMostLogLines = 12;
constexpr std::size_t kWidestQuotation = 88;

std::string files_title(const KernelCheck& check) {
  return check.files.size() > 1 ? fmt::format("{} files", check.files.size()) : check.file;
}

// The worst that became of the device's files.
doc::Cell status_cell(const KernelCheck& check, const std::string& id) {
  struct Wording {
    BuildStatus status;
    const char* one;
    const char* several;
    doc::Tone tone;
  };
  constexpr std::array<Wording, 4> kWorstFirst{
      {{BuildStatus::failed, "does not build", "failed to build", doc::Tone::error},
       {BuildStatus::inconclusive, "not checked", "not checked", doc::Tone::warning},
       {BuildStatus::estimated, "estimated", "estimated", doc::Tone::plain},
       {BuildStatus::built, "builds", "build", doc::Tone::good}}};
  for (const Wording& wording : kWorstFirst) {
    const auto count = std::ranges::count_if(check.devices, [&](const DeviceKernels& device) {
      return device.id == id && device.build == wording.status;
    });
    if (count == 0) continue;
    if (check.files.size() < 2) return {wording.one, wording.tone};
    return {fmt::format("{} of {} {}", count, check.files.size(), wording.several), wording.tone};
  }
  return {};
}

doc::Section builds_section(const Report& report, const KernelCheck& check) {
  doc::Table table;
  for (const DeviceKernels& device : check.devices) {
    if (device.file != check.devices.front().file) break;
    table.rows.push_back({device.id, status_cell(check, device.id),
                          fmt::format("{} ({})", device.name, device.platform)});
  }
  doc::Section section{files_title(check) + (check.options.empty() ? "" : " with " + check.options),
                       {std::move(table)}};
  // A driver that failed may be the very one that the user is asking about.
  for (const Driver& driver : report.drivers) {
    if (driver.status == DriverStatus::ok || check.devices.front().build == BuildStatus::estimated)
      continue;
    section.blocks.emplace_back(
        doc::Paragraph{fmt::format("Not tried: the driver {} ({}); `clprobe info` tells more.",
                                   driver.library, name_of(driver.status))});
  }
  doc::append(section.blocks, notices(report));
  return section;
}

// The source line and a caret, where they fit the width.
std::string quoted_source(const Diagnostic& diagnostic) {
  const std::string& text = diagnostic.text;
  const std::size_t start = text.find_first_not_of(" \t");
  const std::string line = printable(trim(text));
  if (start == std::string::npos || display_width(line) > kWidestQuotation) return {};
  if (diagnostic.column <= start || diagnostic.column > start + trim(text).size() + 1)
    return "\n  " + line;
  const std::size_t before =
      display_width(printable(text.substr(start, diagnostic.column - 1 - start)));
  return "\n  " + line + "\n  " + std::string(before, ' ') + "^";
}

std::string diagnostic_lines(const Diagnostic& one) {
  const std::string message = fmt::format("{}:{}:{}: {}: {}", one.file, one.line, one.column,
                                          name_of(one.severity), one.message);
  return printable(message) + quoted_source(one) + "\n";
}

std::string log_excerpt(const std::string& log, Detail detail) {
  std::vector<std::string> lines = split(log_code(log).text, "\n");
  if (detail == Detail::brief && lines.size() > kMostLogLines) {
    lines.resize(kMostLogLines);
    lines.emplace_back("(--full shows the rest)");
  }
  return join(lines, "\n");
}

// In the compilers' own form, which editors and CI services read, under the devices that gave them.
doc::Blocks diagnostics_blocks(const KernelCheck& check, Detail detail) {
  std::vector<Diagnostic> all = check.diagnostics;
  std::set<std::tuple<std::string, std::uint64_t, std::string, std::vector<std::string>>> seen;
  std::erase_if(all, [&](const Diagnostic& one) {  // a header's, for each file that includes it
    return !seen.emplace(one.file, one.line, std::to_string(one.column) + one.message, one.devices)
                .second;
  });
  std::stable_partition(all.begin(), all.end(),
                        [](const Diagnostic& one) { return one.severity == Severity::error; });
  const std::size_t count = all.size();
  if (detail == Detail::brief) all.resize(std::min(count, kMostDiagnostics));
  doc::Blocks blocks;
  for (const std::vector<Diagnostic>& said : grouped_by(all, &Diagnostic::devices)) {
    const std::string ids = join(said.front().devices, ", ");
    blocks.emplace_back(
        doc::Paragraph{"The compiler says, on " + ids + ":", doc::Tone::plain, true});
    blocks.emplace_back(doc::Code{join(transformed(said, diagnostic_lines), "")});
  }
  if (all.size() < count)
    blocks.emplace_back(
        doc::Paragraph{fmt::format("{} more; --full shows them.", count - all.size())});
  return blocks;
}

// What devices printed when they failed without naming a place in the source.
doc::Blocks unplaced_blocks(const KernelCheck& check, Detail detail) {
  std::map<std::string, std::vector<std::string>> places_of;
  for (const DeviceKernels& device : check.devices) {
    const std::string place = device.id + (check.files.size() > 1 ? " for " + device.file : "");
    const auto add = [&](const std::string& log) {
      const std::string words = log_excerpt(log, detail);
      if (!words.empty()) add_new(places_of[words], place);
    };
    if (device.failure && !has_error(said_by(check.diagnostics, device)))
      add(device.failure->log.empty() ? device.log : device.failure->log);
    for (const KernelUsage& kernel : device.kernels) {
      if (kernel.failure) add(kernel.failure->log);
    }
  }
  doc::Blocks blocks;
  for (const auto& [words, places] : places_of) {
    blocks.emplace_back(doc::Note{"error",
                                  doc::Tone::error,
                                  "the compiler's words on " + some_of(places, 4),
                                  {log_code(words)}});
  }
  return blocks;
}

}  // namespace

doc::Document kernel_view(const Report& report, Detail detail) {
  const KernelCheck& check = report.kernel.value();
  if (check.devices.empty()) return no_device_view(report);
  doc::Document view{"OpenCL kernels: " + files_title(check), {builds_section(report, check)}};
  doc::append(view.blocks, diagnostics_blocks(check, detail));
  doc::append(view.blocks, unplaced_blocks(check, detail));
  view.blocks.push_back(problems_block(check.problems, detail, check.files.size() > 1));
  doc::append(view.blocks, kernel_figures(check, detail));
  return view;
}

}  // namespace clprobe
