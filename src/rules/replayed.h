#pragma once

// What a replay's results say, in words and as findings.

#include <string>
#include <vector>

#include "clprobe/replay.h"
#include "clprobe/report.h"

namespace clprobe {

// "argument 0 (out), element 4".
std::string element_name(const ResultDifference& difference);

// How much of the launch Oclgrind ran, and what it saw. Empty if it ran none.
std::string oclgrind_sentence(const ReplayedKernel& kernel);

// "POCL_WORK_GROUP_METHOD=cbs cures it." Empty if nothing was tried.
std::string workaround_sentence(const ReplayedKernel& kernel);

// All that is known of the kernel, starting with its name.
std::string replayed_message(const ReplayedKernel& kernel);

std::vector<Finding> judge_replay(const Report& report);

}  // namespace clprobe
