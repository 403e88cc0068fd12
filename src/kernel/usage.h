#pragma once

// From what drivers say of a kernel to figures that can be believed.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/outcome.h"

namespace clprobe {

// What one device can tell of a kernel, given the trust in its queries.
KernelUsage own_usage(const DeviceKernels& device, const KernelFacts& facts,
                      std::optional<std::uint64_t> unoptimised_private_bytes);

// The best figures that any devices have of their own for the kernel, marked as borrowed.
KernelUsage borrowed_kernel(const std::vector<DeviceKernels>& devices, const std::string& name);

// Fills each gap with a borrowed figure, where there is one.
void share_usage(std::vector<DeviceKernels>& devices);

// Every kernel that some device has, in the order first seen.
std::vector<std::string> kernel_names(const std::vector<DeviceKernels>& devices);

// The work-items of its required group; 0 without one.
std::uint64_t required_items(const KernelUsage& kernel);

// Null if the device has no such kernel.
const KernelUsage* find_kernel(const DeviceKernels& device, std::string_view name);

}  // namespace clprobe
