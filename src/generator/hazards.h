#pragma once

// Decides where a kernel that is being generated needs a barrier.

#include <algorithm>
#include <cstddef>
#include <vector>

#include "generator/tree.h"

namespace clprobe::tree {

// How all the work-items of a group use one array of local or global memory.
struct SharedUse {
  enum Kind { read, write, atomic };

  std::size_t variable = 0;
  Kind kind = read;
  // For an atomic, its operator. Otherwise the permutation that gives each work-item its own cell,
  // counted from 1, or zero for a read of any cell.
  unsigned way = 0;

  bool races_with(const SharedUse& other) const {
    if (variable != other.variable || (kind == read && other.kind == read)) return false;
    return (kind == atomic) != (other.kind == atomic) || way != other.way;
  }
};

// Those that no barrier has ordered yet.
using SharedUses = std::vector<SharedUse>;

inline bool races_with_any(const SharedUse& use, const SharedUses& others) {
  return std::ranges::any_of(others, [&](const SharedUse& other) { return use.races_with(other); });
}

}  // namespace clprobe::tree
