#pragma once

// Whether what a kernel or a program needs fits a device.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "clprobe/report.h"

namespace clprobe {

// More private memory than this for each work-item gets a warning.
inline constexpr std::uint64_t kLargePrivateBytes = std::uint64_t{16} * 1024;
// A group's private memory from here up may not fit a thread's stack.
inline constexpr std::uint64_t kMuchPrivateMemory = std::uint64_t{1024} * 1024;

// A live device, or one from a paste or a report.
struct KnownDevice {
  const Device* device = nullptr;
  // What probes found on it; may be null. A device from a report is its own audit.
  const Device* audit = nullptr;
  std::optional<std::uint64_t> small_kernel_group;  // what its driver promises a trivial kernel
};

// What the device reports, corrected by what its audit found.
Ceiling ceiling_of(Resource resource, const KnownDevice& known);

// Of each work-item of a small kernel's largest group. Only an audit gives it.
Ceiling private_ceiling_in_group(const KnownDevice& known);

Ceilings ceilings_of(const KnownDevice& known);

// Whether it is a work-group's size, or one of its sides.
bool is_of_group(Resource resource);

// Whether the device's description lacks the limit, and the need is more than every device has.
bool lacks_limit_for(const Need& need, const KnownDevice& known);

// Each problem names the device. Only what is certain is an error.
std::vector<KernelFinding> hold_against(const Needs& needs, const KnownDevice& known);

// What fits one of the devices, but not the least that the specification allows a device.
std::vector<KernelFinding> hold_against_minimums(const Needs& needs,
                                                 const std::vector<KnownDevice>& devices);

// With the catalogue's advice for the id that `cause` stands for.
KernelFinding kernel_finding(std::string_view cause, std::string_view kernel, Severity severity,
                             std::string message, std::vector<std::string> devices = {});

// Tells the same problem on several devices once, and puts the worst first.
std::vector<KernelFinding> merged_problems(const std::vector<KernelFinding>& problems);

}  // namespace clprobe
