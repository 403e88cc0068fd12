#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "kernel/diagnostics.h"
#include "kernel/usage.h"
#include "model/text.h"
#include "model/units.h"
#include "render/findings_view.h"
#include "render/overview.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostDiagnostics = 20;
constexpr std::size_t kMostLogLines = 12;
constexpr std::size_t kWidestQuotation = 88;

using FigureFormat = std::string (*)(std::uint64_t);

doc::Section builds_section(const Report& report, const KernelCheck& check) {
  const std::array<doc::Cell, 3> statuses{{{"not checked", doc::Tone::warning},
                                           {"builds", doc::Tone::good},
                                           {"does not build", doc::Tone::error}}};
  doc::Table table;
  for (const DeviceKernels& device : check.devices) {
    table.rows.push_back({device.id, statuses.at(static_cast<std::size_t>(device.build)),
                          fmt::format("{} ({})", device.name, device.platform)});
  }
  doc::Section section{check.options.empty() ? check.file : check.file + " with " + check.options,
                       {std::move(table)}};
  // A driver that failed may be the very one that the user is asking about.
  for (const Driver& driver : report.drivers) {
    if (driver.status == DriverStatus::ok) continue;
    section.blocks.emplace_back(
        doc::Paragraph{fmt::format("Not tried: the driver {} ({}); `clprobe info` tells more.",
                                   driver.library, name_of(driver.status))});
  }
  doc::append(section.blocks, notices(report));
  return section;
}

// The source line and a caret, where they fit the width.
doc::Code quoted_source(const Diagnostic& diagnostic) {
  const std::string& text = diagnostic.text;
  const std::size_t start = text.find_first_not_of(" \t");
  const std::string line = printable(trim(text));
  if (start == std::string::npos || display_width(line) > kWidestQuotation) return {};
  if (diagnostic.column <= start || diagnostic.column > start + trim(text).size() + 1)
    return {line};
  const std::size_t before =
      display_width(printable(text.substr(start, diagnostic.column - 1 - start)));
  return {line + "\n" + std::string(before, ' ') + "^"};
}

// What a device printed when it failed without naming a place in the source.
std::string unplaced_words(const KernelCheck& check, const DeviceKernels& device, Detail detail) {
  if (!device.failure || has_placed_error(check, device)) return "";
  std::vector<std::string> lines =
      split(log_code(device.failure->log.empty() ? device.log : device.failure->log).text, "\n");
  if (detail == Detail::brief && lines.size() > kMostLogLines) {
    lines.resize(kMostLogLines);
    lines.emplace_back("(--json has the rest)");
  }
  return join(lines, "\n");
}

doc::Blocks compiler_messages(const KernelCheck& check, Detail detail) {
  doc::Blocks blocks;
  for (const Diagnostic& one : check.diagnostics) {
    if (detail == Detail::brief && blocks.size() == kMostDiagnostics) {
      blocks.emplace_back(doc::Paragraph{fmt::format("{} more; --json has them all.",
                                                     check.diagnostics.size() - kMostDiagnostics)});
      break;
    }
    blocks.emplace_back(doc::Note{
        std::string(name_of(one.severity)),
        tone_of(one.severity),
        fmt::format("{}:{}:{} on {}", one.file, one.line, one.column, join(one.devices, ", ")),
        {doc::Paragraph{one.message}, quoted_source(one)}});
  }
  std::map<std::string, std::vector<std::string>> devices_of;
  for (const DeviceKernels& device : check.devices) {
    const std::string words = unplaced_words(check, device, detail);
    if (!words.empty()) devices_of[words].push_back(device.id);
  }
  for (const auto& [words, ids] : devices_of) {
    blocks.emplace_back(doc::Note{
        "error", doc::Tone::error, "the driver's words on " + join(ids, ", "), {doc::Code{words}}});
  }
  return blocks;
}

doc::Block problems_block(const KernelCheck& check) {
  doc::Section section;
  std::vector<Severity> severities;
  for (const KernelFinding& problem : check.problems) {
    severities.push_back(problem.severity);
    doc::Note note{std::string(name_of(problem.severity)), tone_of(problem.severity), problem.id,
                   message_blocks(problem.message, problem.advice, true)};
    if (!problem.subject.empty()) note.title += " in " + problem.subject;
    if (!problem.devices.empty()) note.title += " on " + join(problem.devices, ", ");
    note.blocks.emplace_back(doc::Code{problem.example, "c"});
    section.blocks.emplace_back(std::move(note));
  }
  if (severities.empty()) return doc::Paragraph{"Problems: none found", doc::Tone::good, true};
  section.title = "Problems: " + severity_counts(severities);
  return section;
}

std::string byte_figure(std::uint64_t bytes) {
  return bytes < kMiB ? exact_bytes(bytes) : scaled_bytes(bytes);
}

std::string usage_cell(const Usage& usage, const Ceiling& ceiling, FigureFormat format) {
  std::string text = usage.value ? (usage.estimate ? "~" : "") + format(*usage.value) : "?";
  if (ceiling.safe) text += " of " + format(*ceiling.safe) + (ceiling.measured ? "*" : "");
  return text;
}

doc::Section figures_section(const KernelCheck& check, const std::string& name) {
  doc::Table table{{"device", "local memory", "private memory", "constant args", "largest group"}};
  const KernelUsage* first = nullptr;
  for (const DeviceKernels& device : check.devices) {
    const KernelUsage* kernel = find_kernel(device, name);
    if (kernel == nullptr) continue;
    if (first == nullptr) first = kernel;
    const Ceilings& limits = device.limits;
    table.rows.push_back(
        {device.id, usage_cell(kernel->local_bytes, limits.local_bytes, byte_figure),
         usage_cell(kernel->private_bytes, limits.private_bytes, byte_figure),
         usage_cell(kernel->constant_arguments, limits.constant_arguments, grouped),
         usage_cell({kernel->largest_group}, limits.group, grouped)});
    const Ceiling& in_group = limits.private_bytes_in_group;
    if (in_group.safe && in_group.safe != limits.private_bytes.safe) {
      table.rows.push_back({"", "", "of " + byte_figure(*in_group.safe) + "* in a full group"});
    }
  }
  if (first == nullptr) return {};
  doc::Section section{"kernel " + name, {std::move(table)}};
  if (const std::vector<std::uint64_t>& group = first->required_group; group.size() == 3) {
    section.title += fmt::format(", in groups of {} x {} x {}", group[0], group[1], group[2]);
  }
  if (const std::uint64_t count = first->local_arguments.value.value_or(0); count > 0) {
    section.blocks.emplace_back(doc::Paragraph{
        fmt::format("Its {}, sized at launch, must fit in the local memory that is left.",
                    quantity(count, "__local arguments"))});
  }
  return section;
}

// How the device came by its figures of one kind, where that is not simply by asking.
std::string usage_remedy(const DeviceKernels& device, Usage KernelUsage::*which) {
  for (const KernelUsage& kernel : device.kernels) {
    const Usage& usage = kernel.*which;
    if (usage.basis == Basis::borrowed)
      return "the estimate is borrowed from " + usage.from.value_or("another device");
    if (usage.basis == Basis::corrected) return "the estimate is scaled to match";
    if (usage.basis == Basis::unoptimised)
      return "the estimate is from a build without optimisation";
    if (usage.basis == Basis::unknown) return "no device here can lend a figure";
  }
  return "";
}

doc::Section query_caveats(const KernelCheck& check) {
  const auto fault = [](std::string_view query, const QueryTrust& trust) {
    return fmt::format("{} {}", query, trust.evidence.empty() ? "gives no answer" : trust.evidence);
  };
  doc::Table table;
  for (const DeviceKernels& device : check.devices) {
    const auto add = [&](const std::string& what, Usage KernelUsage::*which) {
      const std::string remedy = usage_remedy(device, which);
      if (!remedy.empty()) table.rows.push_back({device.id, fmt::format("{}; {}.", what, remedy)});
    };
    add(fault("CL_KERNEL_LOCAL_MEM_SIZE", device.local_query), &KernelUsage::local_bytes);
    add(fault("CL_KERNEL_PRIVATE_MEM_SIZE", device.private_query), &KernelUsage::private_bytes);
    add("The driver does not describe arguments", &KernelUsage::constant_arguments);
  }
  return {"Unreliable queries", {std::move(table)}};
}

}  // namespace

doc::Document kernel_view(const Report& report, Detail detail) {
  const KernelCheck& check = report.kernel.value();
  if (check.devices.empty()) return no_device_view(report);
  doc::Document view{"OpenCL kernels: " + check.file, {builds_section(report, check)}};
  doc::append(view.blocks, compiler_messages(check, detail));
  view.blocks.push_back(problems_block(check));
  const std::vector<std::string> names = kernel_names(check.devices);
  for (const std::string& name : names) view.blocks.emplace_back(figures_section(check, name));
  if (names.empty()) return view;
  view.blocks.emplace_back(doc::Paragraph{
      "Each figure is use of limit. ~ an estimate, ? unknown, * a limit that the audit saw work.",
      doc::Tone::faint});
  view.blocks.emplace_back(query_caveats(check));
  return view;
}

}  // namespace clprobe
