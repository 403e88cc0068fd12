#pragma once

#include <string>

#include "generator/tree.h"

namespace clprobe::tree {

// Stands for the kernel's name, which its types and functions carry too, so that many kernels can
// share a program.
inline constexpr const char* kNameMark = "$";

// OpenCL C, one statement a line. Its parameters are those that the kernel uses, in their order.
std::string source_of(const RandomKernel& kernel);

}  // namespace clprobe::tree
