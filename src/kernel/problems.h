#pragma once

// Why a file does not build, and why a kernel does not fit.

#include <string>
#include <string_view>
#include <vector>

#include "clprobe/kernel.h"

namespace clprobe {

// With the catalogue's advice for the id that `cause` stands for.
KernelFinding kernel_finding(std::string_view cause, std::string_view kernel, Severity severity,
                             std::string message, std::vector<std::string> devices = {});

// Each problem names one device, or none.
std::vector<KernelFinding> build_problems(const KernelCheck& check);
std::vector<KernelFinding> fit_problems(const KernelCheck& check);
// What fits a device here, but not the least that the specification allows a device.
std::vector<KernelFinding> minimum_problems(const KernelCheck& check);

}  // namespace clprobe
