#include "fit/usage.h"

#include <algorithm>
#include <set>
#include <utility>

#include "model/lists.h"

namespace clprobe {
namespace {

Usage usage_of(std::optional<std::uint64_t> reported, std::uint64_t value, Basis basis) {
  return {
      .value = value, .basis = basis, .estimate = basis != Basis::reported, .reported = reported};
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

}  // namespace

KernelUsage own_usage(const DeviceKernels& device, const KernelFacts& facts,
                      std::optional<std::uint64_t> unoptimised_private_bytes) {
  return {.name = facts.name,
          .local_bytes = memory_usage(device.local_query, facts.local_bytes, std::nullopt),
          .private_bytes =
              memory_usage(device.private_query, facts.private_bytes, unoptimised_private_bytes),
          .largest_group = facts.work_group_size == 0U ? std::nullopt : facts.work_group_size,
          .required_group = facts.required_group,
          .failure = facts.failure,
          .figures = facts.figures};
}

void set_arguments(KernelUsage& kernel, const ArgumentCounts& counts, Basis basis) {
  const auto exact = [&](std::uint64_t count) {
    return Usage{.value = count,
                 .basis = basis,
                 .reported = basis == Basis::reported ? std::optional(count) : std::nullopt};
  };
  kernel.constant_arguments = exact(counts.constant);
  kernel.local_arguments = exact(counts.local);
  kernel.read_images = exact(counts.read_images);
  kernel.write_images = exact(counts.write_images);
  kernel.read_write_images = exact(counts.read_write_images);
  kernel.samplers = exact(counts.samplers);
  if (counts.unsized.empty()) kernel.parameter_bytes = {counts.bytes, Basis::declared};
}

// A driver's own word comes before an estimate. Of equals the smallest is taken, since it holds
// least of what one compiler alone adds.
Usage borrowed_usage(const std::vector<DeviceKernels>& devices, std::string_view kernel,
                     Usage KernelUsage::*which) {
  Usage best;
  for (const DeviceKernels& device : devices) {
    const KernelUsage* found = find_kernel(device.kernels, kernel);
    if (found == nullptr) continue;
    const Usage& usage = found->*which;
    if (usage.value && (!best.value || std::pair(usage.estimate, *usage.value) <
                                           std::pair(!best.certain, *best.value))) {
      best = {usage.value, Basis::borrowed, true, device.id, std::nullopt, !usage.estimate};
    }
  }
  return best;
}

void fill_gaps(KernelUsage& kernel, const std::vector<DeviceKernels>& devices,
               const KernelUsage* declared) {
  for (const auto which : kUsages) {
    if ((kernel.*which).value) continue;
    const Usage own = declared != nullptr ? declared->*which : Usage();
    Usage found = borrowed_usage(devices, kernel.name, which);
    found.certain = false;  // this device's compiler may have taken another #if
    if (own.value && (!own.estimate || !found.value)) found = own;
    found.reported = (kernel.*which).reported;
    kernel.*which = found;
  }
}

Needs needs_of(const KernelUsage& kernel) {
  Needs needs{.subject = kernel.name, .largest_group = kernel.largest_group};
  const auto add = [&](Resource resource, const Usage& usage) {
    needs.add({resource, usage.value.value_or(0), usage.estimate && !usage.certain,
               usage.basis == Basis::declared ? "the source" : usage.from.value_or("")});
  };
  add(Resource::local_memory, kernel.local_bytes);
  add(Resource::constant_args, kernel.constant_arguments);
  add(Resource::parameter_size, kernel.parameter_bytes);
  add(Resource::read_images, kernel.read_images);
  add(Resource::write_images, kernel.write_images);
  add(Resource::read_write_images, kernel.read_write_images);
  add(Resource::samplers, kernel.samplers);
  add(Resource::private_memory, kernel.private_bytes);
  needs.add_group(kernel.required_group, true);
  return needs;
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

const KernelUsage* find_kernel(const std::vector<KernelUsage>& kernels, std::string_view name) {
  return find_in(kernels, name, &KernelUsage::name);
}

}  // namespace clprobe
