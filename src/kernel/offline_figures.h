#pragma once

// What the vendors' offline compilers say of each kernel. Both put a list in YAML into their
// output.

#include <cstdint>
#include <string>
#include <vector>

#include "clprobe/outcome.h"

namespace clprobe {

// From clang's assembly for an AMD GPU.
std::vector<KernelFacts> amd_kernels(const std::string& assembly);

// A function that the assembly calls and does not have, which a driver would fail to link. Empty
// for none.
std::string undefined_function(const std::string& assembly);

// From the .ze_info of ocloc's binary, and from its log. Spills are counted in registers.
std::vector<KernelFacts> intel_kernels(const std::string& binary, const std::string& log,
                                       std::uint64_t register_bytes = 32);

}  // namespace clprobe
