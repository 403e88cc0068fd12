#pragma once

// Runs a generated kernel on the host, and checks each step against the rules of OpenCL C.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "generator/tree.h"

namespace clprobe::tree {

struct Evaluation {
  // Why the kernel has no one right answer, or proves nothing: a race, an overflow, a barrier that
  // some work-items miss, and so on. Empty if it is legal.
  std::string objection;
  // What each input and output holds at the end, by variable. Outputs start as zeros.
  std::map<std::size_t, std::vector<std::uint32_t>> buffers;
};

Evaluation evaluate(const RandomKernel& kernel);

}  // namespace clprobe::tree
