#pragma once

// Random kernels: making, printing, evaluating, describing and reducing one. One file each.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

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

// Stands for the kernel's name, which its types and functions carry too, so that many kernels can
// share a program.
inline constexpr const char* kNameMark = "$";

// OpenCL C, one statement a line. Its parameters are those that the kernel uses, in their order.
std::string source_of(const RandomKernel& kernel);

struct Evaluation {
  // Why the kernel has no one right answer, or proves nothing: a race, an overflow, a barrier that
  // some work-items miss, and so on. Empty if it is legal.
  std::string objection;
  // What each input and output holds at the end, by variable. Outputs start as zeros.
  std::map<std::size_t, std::vector<std::uint32_t>> buffers;
};

// Runs the kernel on the host, and checks each step against the rules of OpenCL C.
Evaluation evaluate(const RandomKernel& kernel);

// What a kernel is made of, which decides the devices that can run it.
struct Constructs {
  bool barriers = false;
  bool longs = false;
  bool doubles = false;
  bool sub_groups = false;
  bool unions = false;  // which depend on the order of bytes
  std::size_t local_bytes = 0;
};

Constructs constructs_of(const RandomKernel& kernel);

// The kind of fault that it shows, as "local memory", "a barrier in a loop" or "fma". Sizes,
// constants, the types of integers and plain arithmetic are left out, so that two reductions of one
// fault tend to agree.
std::set<std::string> shape_of(const RandomKernel& kernel);

// The part of that which its statements give: control flow, barriers, calls and atomics.
std::set<std::string> flow_of(const RandomKernel& kernel);

using KernelTest = std::function<bool(const RandomKernel&)>;

// Takes parts out of a failing kernel for as long as what is left still fails, or until it will do.
// `still_fails` is only ever given legal kernels.
RandomKernel reduce(RandomKernel kernel, const KernelTest& still_fails, const KernelTest& will_do);

std::size_t lines_of(const RandomKernel& kernel);

// Whether it has at most 25 lines, which a driver's maintainer can take in.
bool is_short(const RandomKernel& kernel);

}  // namespace clprobe::tree
