#include <fmt/core.h>

#include <algorithm>

#include "kernel/usage.h"
#include "model/text.h"
#include "model/units.h"
#include "render/kernel.h"

namespace clprobe {
namespace {

using FigureRow = std::array<std::string, 5>;
using FigureFormat = std::string (*)(std::uint64_t);

constexpr std::array<std::size_t, 4> kFigureWidths{7, 25, 25, 17};
constexpr std::size_t kPrivateColumn = 2 + kFigureWidths[0] + 1 + kFigureWidths[1] + 1;

std::string byte_figure(std::uint64_t bytes) {
  return bytes < kMiB ? exact_bytes(bytes) : scaled_bytes(bytes);
}

std::string with_limit(std::string text, const Ceiling& ceiling, FigureFormat format) {
  if (ceiling.safe) text += " of " + format(*ceiling.safe) + (ceiling.measured ? "*" : "");
  return text;
}

std::string usage_cell(const Usage& usage, const Ceiling& ceiling, FigureFormat format) {
  return with_limit(usage.value ? (usage.estimate ? "~" : "") + format(*usage.value) : "?", ceiling,
                    format);
}

FigureRow figure_row(const DeviceKernels& device, const KernelUsage& kernel) {
  const Ceilings& limits = device.limits;
  return {device.id, usage_cell(kernel.local_bytes, limits.local_bytes, byte_figure),
          usage_cell(kernel.private_bytes, limits.private_bytes, byte_figure),
          usage_cell(kernel.constant_arguments, limits.constant_arguments, grouped),
          with_limit(kernel.largest_group ? grouped(*kernel.largest_group) : "?", limits.group,
                     grouped)};
}

std::string figure_line(const FigureRow& row) {
  std::string line = "  ";
  for (std::size_t i = 0; i < kFigureWidths.size(); ++i)
    line += pad_right(row.at(i), kFigureWidths.at(i)) + " ";
  return line + row.back();
}

std::string kernel_table(const KernelCheck& check, const std::string& name, const Style& style) {
  std::string rows;
  const KernelUsage* first = nullptr;
  for (const DeviceKernels& device : check.devices) {
    const KernelUsage* kernel = find_kernel(device, name);
    if (kernel == nullptr) continue;
    rows += figure_line(figure_row(device, *kernel)) + "\n";
    if (first == nullptr) first = kernel;
    const Ceiling& in_group = device.limits.private_bytes_in_group;
    if (in_group.safe && in_group.safe != device.limits.private_bytes.safe)
      rows += std::string(kPrivateColumn, ' ') + "of " + byte_figure(*in_group.safe) +
              "* in a full group\n";
  }
  std::string title = "kernel " + name;
  if (const std::vector<std::uint64_t>& group = first->required_group; group.size() == 3)
    title += fmt::format(", in groups of {} x {} x {}", group[0], group[1], group[2]);
  if (const std::uint64_t count = first->local_arguments.value.value_or(0); count > 0) {
    rows +=
        paragraph(fmt::format("Its {}, sized at launch, must fit in the local memory that is left.",
                              quantity(count, "__local arguments")),
                  2);
  }
  return "\n" + style.paint(Ink::bold, trim(paragraph(title, 0))) + "\n" +
         style.paint(Ink::dim, figure_line({"device", "local memory", "private memory",
                                            "constant args", "largest group"})) +
         "\n" + rows;
}

// How the device came by its figures of one kind, where that is not simply by asking.
std::string usage_remedy(const DeviceKernels& device, Usage KernelUsage::*which) {
  for (const KernelUsage& kernel : device.kernels) {
    const Usage& usage = kernel.*which;
    if (usage.basis == Basis::borrowed) return "the estimate is borrowed from " + *usage.from;
    if (usage.basis == Basis::corrected) return "the estimate is scaled to match";
    if (usage.basis == Basis::unoptimised)
      return "the estimate is from a build without optimisation";
    if (usage.basis == Basis::unknown) return "no device here can lend a figure";
  }
  return "";
}

std::string query_caveats(const DeviceKernels& device) {
  std::string out;
  const auto add = [&](const std::string& fault, Usage KernelUsage::*which) {
    const std::string remedy = usage_remedy(device, which);
    if (!remedy.empty())
      out +=
          pad_right("  " + device.id, 10) + paragraph(fault + "; " + remedy + ".", 10).substr(10);
  };
  const auto fault = [](std::string_view query, const QueryTrust& trust) {
    return fmt::format("{} {}", query, trust.evidence.empty() ? "gives no answer" : trust.evidence);
  };
  add(fault("CL_KERNEL_LOCAL_MEM_SIZE", device.local_query), &KernelUsage::local_bytes);
  add(fault("CL_KERNEL_PRIVATE_MEM_SIZE", device.private_query), &KernelUsage::private_bytes);
  add("The driver does not describe arguments", &KernelUsage::constant_arguments);
  return out;
}

}  // namespace

std::string render_kernel_figures(const KernelCheck& check, const Style& style) {
  std::string out;
  for (const std::string& name : kernel_names(check.devices))
    out += kernel_table(check, name, style);
  if (out.empty()) return out;
  out += "\n" +
         style.paint(Ink::dim,
                     "Each figure is use of limit. ~ an estimate, ? unknown, * a limit that the "
                     "audit saw work.") +
         "\n";
  std::string caveats;
  for (const DeviceKernels& device : check.devices) caveats += query_caveats(device);
  return caveats.empty()
             ? out
             : out + "\n" + style.paint(Ink::bold, "Unreliable queries") + "\n" + caveats;
}

}  // namespace clprobe
