#include "render/kernel_figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "fit/usage.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostKernelsShown = 8;
constexpr std::pair<const char*, const char*> kCompilerFigures[] = {
    {"registers", "registers"},
    {"scalar_registers", "scalar registers"},
    {"spills", "spills"},
    {"simd_width", "SIMD width"},
    {"occupancy", "waves a SIMD"}};

struct KernelOnDevice {
  const DeviceKernels* device;
  KernelUsage kernel;
};

std::string usage_cell(const Usage& usage, const Ceiling& ceiling,
                       std::string (*format)(std::uint64_t)) {
  std::string text = usage.value ? (usage.estimate ? "~" : "") + format(*usage.value) : "?";
  if (ceiling.safe) text += " of " + format(*ceiling.safe) + (ceiling.measured ? "*" : "");
  return text;
}

doc::Table usage_table(const std::vector<KernelOnDevice>& rows) {
  doc::Table table{
      {"device", "local memory", "private memory", "constant args", "arguments", "largest group"}};
  for (const auto& [device, kernel] : rows) {
    const Ceilings& limits = device->limits;
    // A driver may give a kernel that requires its group more than the device's figure.
    const bool is_wider = !kernel.required_group.empty() &&
                          (!kernel.largest_group || kernel.largest_group > limits.group.safe);
    table.rows.push_back(
        {device->id, usage_cell(kernel.local_bytes, limits.local_bytes, short_bytes),
         usage_cell(kernel.private_bytes, limits.private_bytes, short_bytes),
         usage_cell(kernel.constant_arguments, limits.constant_arguments, grouped),
         usage_cell(kernel.parameter_bytes, limits.parameter_bytes, short_bytes),
         usage_cell({kernel.largest_group}, is_wider ? Ceiling() : limits.group, grouped)});
    const Ceiling& in_group = limits.private_bytes_in_group;
    if (in_group.safe && in_group.safe != limits.private_bytes.safe)
      table.rows.push_back({"", "", "of " + short_bytes(*in_group.safe) + "* in a full group"});
  }
  return table;
}

// Without rows unless an offline compiler gave figures.
doc::Table registers_table(const std::vector<KernelOnDevice>& rows) {
  doc::Table table{{"device"}};
  std::vector<std::string> keys;
  for (const auto& figure : kCompilerFigures) {
    const auto has_it = [&](const KernelOnDevice& row) {
      return row.kernel.figures.contains(figure.first);
    };
    if (std::ranges::none_of(rows, has_it)) continue;
    keys.emplace_back(figure.first);
    table.head.emplace_back(figure.second);
  }
  for (const auto& [device, kernel] : rows) {
    if (kernel.figures.empty()) continue;
    doc::Row& row = table.rows.emplace_back(doc::Row{device->id});
    for (const std::string& key : keys)
      row.emplace_back(kernel.figures.contains(key) ? grouped(kernel.figures.at(key)) : "-");
  }
  return table;
}

doc::Section figures_section(std::string title, const std::vector<KernelOnDevice>& rows) {
  doc::Section section{std::move(title), {usage_table(rows)}};
  if (doc::Table registers = registers_table(rows); !registers.rows.empty())
    section.blocks.emplace_back(std::move(registers));
  return section;
}

doc::Section kernel_section(const std::string& place, const std::vector<KernelOnDevice>& rows) {
  const KernelUsage& first = rows.front().kernel;
  doc::Section section = figures_section("kernel " + first.name + place, rows);
  if (const std::vector<std::uint64_t>& group = first.required_group; group.size() == 3)
    section.title += fmt::format(", in groups of {} x {} x {}", group[0], group[1], group[2]);
  if (const std::uint64_t count = first.local_arguments.value.value_or(0); count > 0) {
    section.blocks.emplace_back(doc::Paragraph{
        fmt::format("Its {}, sized at launch, must fit in the local memory that is left.",
                    quantity(count, "__local arguments"))});
  }
  return section;
}

// Only a launch tells how large such a buffer is. Empty if no kernel takes one.
doc::Blocks constant_buffer_limits(const KernelCheck& check) {
  std::vector<std::string> limits;
  for (const DeviceKernels& device : check.devices) {
    const Ceiling& ceiling = device.limits.constant_buffer_bytes;
    const auto takes_one = [](const KernelUsage& kernel) {
      return kernel.constant_arguments.value > 0U;
    };
    if (!ceiling.safe || std::ranges::none_of(device.kernels, takes_one)) continue;
    const std::string limit = fmt::format("{} on {}", scaled_bytes(*ceiling.safe), device.id);
    add_new(limits, limit);
  }
  if (limits.empty()) return {};
  return {doc::Paragraph{fmt::format(
      "A buffer passed as __constant may have {}. Only 64 KiB is portable.", join(limits, ", "))}};
}

// The most of each resource, and the least of what a kernel is given.
KernelUsage hardest_of(const std::vector<KernelUsage>& kernels) {
  KernelUsage hardest = kernels.front();
  for (const KernelUsage& kernel : kernels) {
    for (const auto which : kUsages) {
      if ((kernel.*which).value > (hardest.*which).value) hardest.*which = kernel.*which;
    }
    if (kernel.largest_group &&
        (!hardest.largest_group || kernel.largest_group < hardest.largest_group))
      hardest.largest_group = kernel.largest_group;
    for (const auto& [key, figure] : kernel.figures) {
      std::uint64_t& known = hardest.figures.try_emplace(key, figure).first->second;
      known = key == "occupancy" || key == "simd_width" ? std::min(known, figure)
                                                        : std::max(known, figure);
    }
  }
  return hardest;
}

// How the device came by its figures of one kind, where that is not simply by asking.
std::string usage_remedy(const DeviceKernels& device, Usage KernelUsage::*which) {
  for (const KernelUsage& kernel : device.kernels) {
    const Usage& usage = kernel.*which;
    if (usage.basis == Basis::borrowed)
      return "the estimate is borrowed from " + usage.from.value_or("another device");
    if (usage.basis == Basis::corrected) return "the estimate is scaled to match";
    if (usage.basis == Basis::declared) return "the estimate is from the arrays in the source";
    if (usage.basis == Basis::unoptimised)
      return "the estimate is from a build without optimisation";
  }
  return "";
}

// Only where a problem rests on the estimate that took the query's place.
doc::Section query_caveats(const KernelCheck& check) {
  std::set<std::pair<std::string, std::string>> remarks;
  for (const DeviceKernels& device : check.devices) {
    const auto add = [&](std::string_view query, const QueryTrust& trust, std::string_view cause,
                         Usage KernelUsage::*which) {
      const auto rests_on_it = [&](const KernelFinding& problem) {
        return problem.cause.starts_with(cause) && problem.severity > Severity::note &&
               problem.file == device.file && contains(problem.devices, device.id);
      };
      const std::string remedy = usage_remedy(device, which);
      if (!remedy.empty() && !trust.evidence.empty() &&
          std::ranges::any_of(check.problems, rests_on_it)) {
        remarks.emplace(device.id, fmt::format("{} {}; {}.", query, trust.evidence, remedy));
      }
    };
    add("CL_KERNEL_LOCAL_MEM_SIZE", device.local_query, "local-memory", &KernelUsage::local_bytes);
    add("CL_KERNEL_PRIVATE_MEM_SIZE", device.private_query, "private-memory",
        &KernelUsage::private_bytes);
  }
  doc::Table table;
  for (const auto& [id, remark] : remarks) table.rows.push_back({id, remark});
  return {"Unreliable queries", {std::move(table)}};
}

}  // namespace

doc::Blocks kernel_figures(const KernelCheck& check, Detail detail) {
  const auto by_file = grouped_by(check.devices, &DeviceKernels::file);
  std::size_t total = 0;
  for (const std::vector<DeviceKernels>& devices : by_file) total += kernel_names(devices).size();
  if (total == 0) return {};
  const bool is_summary = detail == Detail::brief && total > kMostKernelsShown;

  doc::Blocks blocks;
  for (const std::vector<DeviceKernels>& devices : by_file) {
    const std::vector<std::string> names = kernel_names(devices);
    const std::string place = by_file.size() > 1 ? " in " + devices.front().file : "";
    const auto rows_of = [&](const std::string& name) {
      std::vector<KernelOnDevice> rows;
      for (const DeviceKernels& device : devices) {
        if (const KernelUsage* kernel = find_kernel(device.kernels, name))
          rows.push_back({&device, *kernel});
      }
      return rows;
    };
    if (!is_summary || names.size() < 2) {
      for (const std::string& name : names)
        blocks.emplace_back(kernel_section(place, rows_of(name)));
      continue;
    }
    std::vector<KernelOnDevice> rows;
    for (const DeviceKernels& device : devices) {
      if (!device.kernels.empty()) rows.push_back({&device, hardest_of(device.kernels)});
    }
    blocks.emplace_back(figures_section(
        fmt::format("the worst figures of {} kernels{}", names.size(), place), rows));
  }
  doc::append(blocks, constant_buffer_limits(check));
  blocks.emplace_back(doc::Paragraph{
      "Each figure is use of limit. ~ an estimate, ? unknown, * a limit that the audit saw work." +
          std::string(is_summary ? " --full shows each kernel." : ""),
      doc::Tone::faint});
  blocks.emplace_back(query_caveats(check));
  return blocks;
}

}  // namespace clprobe
