#pragma once

#include <cstddef>
#include <functional>

#include "generator/tree.h"

namespace clprobe::tree {

using KernelTest = std::function<bool(const RandomKernel&)>;

// Takes parts out of a failing kernel for as long as what is left still fails, or until it will do.
// `still_fails` is only ever given legal kernels.
RandomKernel reduce(RandomKernel kernel, const KernelTest& still_fails, const KernelTest& will_do);

std::size_t lines_of(const RandomKernel& kernel);

// Whether it has at most 25 lines, which a driver's maintainer can take in.
bool is_short(const RandomKernel& kernel);

}  // namespace clprobe::tree
