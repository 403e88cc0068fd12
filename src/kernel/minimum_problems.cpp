#include <fmt/core.h>

#include "kernel/problems.h"
#include "kernel/usage.h"
#include "model/units.h"

namespace clprobe {
namespace {

// Of the full profile, from OpenCL 1.1 on.
constexpr std::uint64_t kLeastLocalBytes = 32 * kKiB;
constexpr std::uint64_t kLeastConstantArguments = 8;

// The smallest figure over `least` that fits a device's own limit; a driver's own word comes first.
std::optional<Usage> fitting_only_here(const KernelCheck& check, const std::string& name,
                                       Usage KernelUsage::*which, Ceiling Ceilings::*limit,
                                       std::uint64_t least) {
  std::optional<Usage> found;
  for (const DeviceKernels& device : check.devices) {
    const KernelUsage* kernel = find_kernel(device, name);
    if (kernel == nullptr) continue;
    const Usage& usage = kernel->*which;
    if (usage.value <= least || usage.value > (device.limits.*limit).safe) continue;
    if (!found || std::pair(usage.estimate, usage.value) < std::pair(found->estimate, found->value))
      found = usage;
  }
  return found;
}

// The largest required group that fits a device here; 0 for none.
std::uint64_t fitting_required_group(const KernelCheck& check, const std::string& name) {
  std::uint64_t largest = 0;
  for (const DeviceKernels& device : check.devices) {
    const KernelUsage* kernel = find_kernel(device, name);
    if (kernel != nullptr && required_items(*kernel) <= device.limits.group.safe)
      largest = std::max(largest, required_items(*kernel));
  }
  return largest;
}

}  // namespace

std::vector<KernelFinding> minimum_problems(const KernelCheck& check) {
  std::vector<KernelFinding> problems;
  for (const std::string& name : kernel_names(check.devices)) {
    if (const auto local = fitting_only_here(check, name, &KernelUsage::local_bytes,
                                             &Ceilings::local_bytes, kLeastLocalBytes)) {
      problems.push_back(kernel_finding(
          "minimum-local-memory", name, Severity::warning,
          fmt::format("Its {}{} of local memory fits a device here, but the specification's "
                      "minimum is {}.",
                      local->estimate ? "estimated " : "", quantity(*local->value, "bytes"),
                      quantity(kLeastLocalBytes, "bytes"))));
    }
    if (const auto constant =
            fitting_only_here(check, name, &KernelUsage::constant_arguments,
                              &Ceilings::constant_arguments, kLeastConstantArguments)) {
      problems.push_back(
          kernel_finding("minimum-constant-args", name, Severity::warning,
                         fmt::format("Its {} __constant arguments fit a device here, but the "
                                     "specification's minimum is {}.",
                                     *constant->value, kLeastConstantArguments)));
    }
    if (const std::uint64_t items = fitting_required_group(check, name); items > 1) {
      problems.push_back(
          kernel_finding("minimum-work-group", name, Severity::note,
                         fmt::format("Its required group of {} fits a device here, but the "
                                     "specification's minimum is 1.",
                                     grouped(items))));
    }
  }
  return problems;
}

}  // namespace clprobe
