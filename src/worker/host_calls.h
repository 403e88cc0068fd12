#pragma once

#include "clprobe/trial.h"
#include "worker/opencl.h"

namespace clprobe {

// Call it once the device is open, for the host case that asks what the driver has replaced.
void note_replaced_handlers();

// Runs a host case. Throws CallFailed if it fails.
void run_host_call(const OpenDevice& open, const HostCall& call, cl_kernel kernel);

}  // namespace clprobe
