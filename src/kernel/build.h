#pragma once

#include "audit/lane.h"
#include "clprobe/kernel.h"
#include "kernel/source.h"

namespace clprobe {

// Builds the source on the lane's device and fills in the build, the queries' trust and what the
// device itself can tell of each kernel. Nothing is launched.
void build_kernels(Lane& lane, const KernelSource& source, DeviceKernels& device);

}  // namespace clprobe
