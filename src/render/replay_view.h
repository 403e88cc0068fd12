#pragma once

#include "audit/wrong_launch.h"
#include "render/bug_view.h"

namespace clprobe {

// For a kernel of the report's replay that has the verdict `driver-fault`.
BugReport launch_bug_report(const Report& report, const ReplayedKernel& kernel,
                            const WrongLaunch& wrong);

}  // namespace clprobe
