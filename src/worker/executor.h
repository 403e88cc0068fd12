#pragma once

#include "clprobe/outcome.h"
#include "clprobe/trial.h"
#include "worker/opencl.h"
#include "worker/programs.h"

namespace clprobe {

// Runs any trial and checks its results. src/repro/runtime.c.in does the same in C.
Outcome execute(const OpenDevice& open, Programs& programs, const Trial& trial);

}  // namespace clprobe
