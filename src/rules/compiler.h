#pragma once

// What the compiler probes' results mean to the author of portable kernels. All are notes: what
// is standard and fails is judged with the other broken features.

#include <vector>

#include "clprobe/report.h"

namespace clprobe {

std::vector<Finding> judge_compiler(const Device& device);

// What holds across the report's devices.
std::vector<Finding> judge_compilers(const Report& report);

}  // namespace clprobe
