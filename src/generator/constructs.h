#pragma once

// What a generated kernel is made of: which devices can run it, and what kind of fault it shows.

#include <set>
#include <string>

#include "generator/tree.h"

namespace clprobe::tree {

struct Constructs {
  bool barriers = false;
  bool longs = false;
  bool doubles = false;
  bool sub_groups = false;
  bool unions = false;  // which depend on the order of bytes
  std::size_t local_bytes = 0;
};

Constructs constructs_of(const RandomKernel& kernel);

// In words such as "local memory", "a barrier in a loop" and "fma". Sizes, constants, the types of
// integers and plain arithmetic are left out, so that two reductions of one fault tend to agree.
std::set<std::string> shape_of(const RandomKernel& kernel);

// The part of that which its statements give: control flow, barriers, calls and atomics.
std::set<std::string> flow_of(const RandomKernel& kernel);

}  // namespace clprobe::tree
