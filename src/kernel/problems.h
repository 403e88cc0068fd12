#pragma once

// Why a file does not build, and why a kernel does not fit.

#include <vector>

#include "kernel/result.h"

namespace clprobe {

// Each problem names one device, or none.
std::vector<KernelProblem> build_problems(const KernelCheck& check);
std::vector<KernelProblem> fit_problems(const KernelCheck& check);
// What fits a device here, but not the least that the specification allows a device.
std::vector<KernelProblem> minimum_problems(const KernelCheck& check);

}  // namespace clprobe
