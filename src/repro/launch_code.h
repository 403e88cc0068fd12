#pragma once

#include <string>

#include "audit/wrong_launch.h"
#include "clprobe/report.h"
#include "repro/trial_code.h"

namespace clprobe {

// The launch, with its source and its data, and a check of the witnesses' values. Both throw
// UserError if the data is too large for a C file.
ReproCode launch_code(const WrongLaunch& wrong);
std::string launch_reproducer(const Report& report, const WrongLaunch& wrong);

}  // namespace clprobe
