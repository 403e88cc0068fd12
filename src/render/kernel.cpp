#include "render/kernel.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kBuildIdColumn = 8;
constexpr std::size_t kBuildStatusColumn = 16;

std::string build_rows(const KernelCheck& check, const Style& style) {
  constexpr std::array<std::pair<Ink, const char*>, 3> kStatuses{
      {{Ink::yellow, "not checked"}, {Ink::green, "builds"}, {Ink::red, "does not build"}}};
  std::string out;
  for (const DeviceKernels& device : check.devices) {
    const auto& [ink, status] = kStatuses.at(static_cast<std::size_t>(device.build));
    constexpr std::size_t kIndent = kBuildIdColumn + kBuildStatusColumn;
    out += pad_right("  " + device.id, kBuildIdColumn) +
           style.paint(ink, pad_right(status, kBuildStatusColumn)) +
           paragraph(fmt::format("{} ({})", device.name, device.platform), kIndent).substr(kIndent);
  }
  return out;
}

std::string problem_text(const KernelFinding& problem, const Style& style) {
  std::string title = problem.cause;
  if (!problem.subject.empty()) title += " in " + problem.subject;
  if (!problem.devices.empty()) title += " on " + join(problem.devices, ", ");
  std::string out = severity_heading(problem.severity, title, style) +
                    paragraph(problem.message, kFindingIndent) +
                    paragraph("To do: " + problem.advice, kFindingIndent);
  for (const std::string& line : split(problem.example, "\n"))
    out += std::string(kFindingIndent + 4, ' ') + line + "\n";
  return out;
}

std::string problem_tally(const std::vector<KernelFinding>& problems) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = static_cast<std::uint64_t>(
        std::count_if(problems.begin(), problems.end(),
                      [&](const KernelFinding& problem) { return problem.severity == severity; }));
    if (count > 0) parts.push_back(quantity(count, std::string(name_of(severity)) + "s"));
  }
  return parts.empty() ? "none found" : join(parts, ", ");
}

}  // namespace

std::string render_kernels(const Report& report, const KernelCheck& check, const Style& style) {
  if (check.devices.empty())
    return "No OpenCL device to work on.\n\n" + render_findings(report, style);
  const std::string title =
      check.options.empty() ? check.file : check.file + " with " + check.options;
  std::string out =
      style.paint(Ink::bold, trim(paragraph(title, 0))) + "\n" + build_rows(check, style);
  // A driver that failed may be the very one that the user is asking about.
  for (const Driver& driver : report.drivers) {
    if (driver.status == DriverStatus::ok) continue;
    out += paragraph(fmt::format("Not tried: the driver {} ({}); `clprobe info` tells more.",
                                 driver.library, name_of(driver.status)),
                     2);
  }
  for (const std::string& remark : report.remarks) out += paragraph(remark, 2);
  out += render_compiler_messages(check, style) + render_kernel_figures(check, style);
  out += "\n" + style.paint(Ink::bold, "Problems: " + problem_tally(check.problems)) + "\n";
  for (const KernelFinding& problem : check.problems) out += problem_text(problem, style);
  return out;
}

}  // namespace clprobe
