#include "kernel/usage.h"

#include <algorithm>
#include <array>
#include <set>

namespace clprobe {
namespace {

constexpr std::array kUsages{&KernelUsage::local_bytes, &KernelUsage::private_bytes,
                             &KernelUsage::constant_arguments, &KernelUsage::local_arguments};

Usage usage_of(std::optional<std::uint64_t> reported, std::uint64_t value, Basis basis) {
  return {
      .value = value, .basis = basis, .estimate = basis != Basis::reported, .reported = reported};
}

Usage counted_usage(std::optional<std::uint64_t> count) {
  return count ? usage_of(count, *count, Basis::reported) : Usage{};
}

Usage memory_usage(const QueryTrust& query, std::optional<std::uint64_t> reported,
                   std::optional<std::uint64_t> unoptimised) {
  if (!reported) return {};
  const auto net = [&](std::uint64_t bytes) {
    return (bytes - std::min(bytes, query.overhead)) / query.factor;
  };
  if (query.trust == Trust::reliable) return usage_of(reported, net(*reported), Basis::reported);
  if (query.trust == Trust::scaled) return usage_of(reported, net(*reported), Basis::corrected);
  if (query.trust != Trust::inflated || !unoptimised) return {.reported = reported};
  // A figure within that of the unoptimised build has not been multiplied.
  return *reported <= *unoptimised ? usage_of(reported, net(*reported), Basis::reported)
                                   : usage_of(reported, net(*unoptimised), Basis::unoptimised);
}

// A driver's own word comes before an estimate. Of equals the smallest is taken, since it holds
// least of what one compiler alone adds.
Usage borrowed_usage(const std::vector<DeviceKernels>& devices, std::string_view kernel,
                     Usage KernelUsage::*which) {
  Usage best;
  for (const DeviceKernels& device : devices) {
    const KernelUsage* found = find_kernel(device, kernel);
    if (found == nullptr) continue;
    const Usage& usage = found->*which;
    if (!usage.value || usage.basis == Basis::borrowed) continue;
    if (!best.value ||
        std::pair(usage.estimate, *usage.value) < std::pair(best.estimate, *best.value)) {
      best = {.value = usage.value, .estimate = usage.estimate, .from = device.id};
    }
  }
  if (best.value) {
    best.basis = Basis::borrowed;
    best.estimate = true;
  }
  return best;
}

}  // namespace

KernelUsage own_usage(const DeviceKernels& device, const KernelFacts& facts,
                      std::optional<std::uint64_t> unoptimised_private_bytes) {
  return {.name = facts.name,
          .local_bytes = memory_usage(device.local_query, facts.local_bytes, std::nullopt),
          .private_bytes =
              memory_usage(device.private_query, facts.private_bytes, unoptimised_private_bytes),
          .constant_arguments = counted_usage(facts.constant_arguments),
          .local_arguments = counted_usage(facts.local_arguments),
          .largest_group = facts.work_group_size == 0U ? std::nullopt : facts.work_group_size,
          .required_group = facts.required_group};
}

KernelUsage borrowed_kernel(const std::vector<DeviceKernels>& devices, const std::string& name) {
  KernelUsage kernel{name};
  for (const auto which : kUsages) kernel.*which = borrowed_usage(devices, name, which);
  return kernel;
}

void share_usage(std::vector<DeviceKernels>& devices) {
  for (DeviceKernels& device : devices) {
    for (KernelUsage& kernel : device.kernels) {
      for (const auto which : kUsages) {
        if ((kernel.*which).value) continue;
        Usage borrowed = borrowed_usage(devices, kernel.name, which);
        borrowed.reported = (kernel.*which).reported;
        kernel.*which = borrowed;
      }
    }
  }
}

std::vector<std::string> kernel_names(const std::vector<DeviceKernels>& devices) {
  std::vector<std::string> names;
  std::set<std::string_view> seen;
  for (const DeviceKernels& device : devices) {
    for (const KernelUsage& kernel : device.kernels) {
      if (seen.insert(kernel.name).second) names.push_back(kernel.name);
    }
  }
  return names;
}

std::uint64_t required_items(const KernelUsage& kernel) {
  // Each side is cut down, so that the product cannot wrap round.
  constexpr std::uint64_t kLongestSide = std::uint64_t{1} << 21U;
  std::uint64_t items = kernel.required_group.empty() ? 0 : 1;
  for (const std::uint64_t side : kernel.required_group) items *= std::min(side, kLongestSide);
  return items;
}

const KernelUsage* find_kernel(const DeviceKernels& device, std::string_view name) {
  const auto found = std::find_if(device.kernels.begin(), device.kernels.end(),
                                  [&](const KernelUsage& kernel) { return kernel.name == name; });
  return found == device.kernels.end() ? nullptr : &*found;
}

}  // namespace clprobe
