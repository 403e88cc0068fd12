#pragma once

#include "clprobe/trial.h"
#include "worker/opencl.h"

namespace clprobe {

// Runs a host case. Throws CallFailed if it fails.
void run_host_call(const OpenDevice& open, const HostCall& call, cl_kernel kernel);

}  // namespace clprobe
