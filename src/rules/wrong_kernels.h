#pragma once

// What the results of ordinary kernels amount to, and which workarounds were seen to help.

#include <span>
#include <string>

#include "clprobe/results.h"

namespace clprobe {

// "Kernels with barriers can give wrong results (9 of 48 tried)." Empty if none is broken.
std::string wrong_kernels_sentence(std::span<const CaseResult> cases);

// "POCL_WORK_GROUP_METHOD=cbs cured all 9." It names the change that cured most of the broken
// cases, and others that cured what that one did not. Empty if no change was tried.
std::string cure_sentence(std::span<const CaseResult> cases);

}  // namespace clprobe
