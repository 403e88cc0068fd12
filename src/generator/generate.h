#pragma once

#include <cstdint>

#include "generator/tree.h"

namespace clprobe::tree {

// The kernel that a seed and a number name, on any machine and for any device. It is legal by
// construction: it has no race, no undefined behaviour, no barrier that some work-items miss, and
// only short loops.
RandomKernel generate(std::uint32_t seed, std::uint32_t number);

// A statement for a generated kernel that makes `value` the work-item's result.
Statement result_store(const RandomKernel& kernel, const Expression& value);

// A generated kernel, or what is left of one, for a launch of one group of one dimension. It may
// no longer be legal.
RandomKernel in_one_group(RandomKernel kernel, unsigned items);

}  // namespace clprobe::tree
