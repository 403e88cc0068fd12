#pragma once

#include <string>
#include <vector>

#include "audit/lane.h"
#include "cases/results.h"

namespace clprobe {

// A wrong result that differs from run to run can be right once by chance.
inline constexpr int kPassesForCure = 2;

// What is worth trying on this device: each a build option, or NAME=value for a variable.
std::vector<std::string> workarounds_for(const Target& target);

// The target, with workers that get the variable of such a workaround.
Target with_variable(Target target, const std::string& change);

// Runs the batch's kernels that a compiler may have got wrong again, without optimisation and under
// each switch that this driver documents, and notes in `runs` which of those cured them.
void try_workarounds(const Batch& batch, CaseRuns& runs, Lane& lane);

}  // namespace clprobe
