#pragma once

// From what compilers say of a kernel to figures that can be believed.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "clprobe/outcome.h"
#include "fit/arguments.h"

namespace clprobe {

inline constexpr std::array kUsages{&KernelUsage::local_bytes,
                                    &KernelUsage::private_bytes,
                                    &KernelUsage::constant_arguments,
                                    &KernelUsage::local_arguments,
                                    &KernelUsage::parameter_bytes,
                                    &KernelUsage::read_images,
                                    &KernelUsage::write_images,
                                    &KernelUsage::read_write_images,
                                    &KernelUsage::samplers};

// What one device can tell of a kernel's memory and group, given the trust in its queries.
KernelUsage own_usage(const DeviceKernels& device, const KernelFacts& facts,
                      std::optional<std::uint64_t> unoptimised_private_bytes);

void set_arguments(KernelUsage& kernel, const ArgumentCounts& counts, Basis basis);

// The best figure that any device has of its own, marked as borrowed. It is `certain` if that
// device's own was no estimate.
Usage borrowed_usage(const std::vector<DeviceKernels>& devices, std::string_view kernel,
                     Usage KernelUsage::*which);

// Fills each gap with another device's figure, or else with what `declared` has, which may be null.
void fill_gaps(KernelUsage& kernel, const std::vector<DeviceKernels>& devices,
               const KernelUsage* declared);

Needs needs_of(const KernelUsage& kernel);

// Every kernel that some device has, in the order first seen.
std::vector<std::string> kernel_names(const std::vector<DeviceKernels>& devices);

// Null if there is none.
const KernelUsage* find_kernel(const std::vector<KernelUsage>& kernels, std::string_view name);

}  // namespace clprobe
