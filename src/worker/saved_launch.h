#pragma once

#include <array>
#include <cstddef>

#include "clprobe/outcome.h"
#include "worker/opencl.h"
#include "worker/programs.h"

namespace clprobe {

// All of the image, as clEnqueueReadImage takes it.
std::array<std::size_t, 3> region_of(const SavedImage& image);

// Runs a recorded launch from its inputs, and writes its outputs. Throws CallFailed or NoEvidence.
Outcome run_saved_launch(const OpenDevice& open, Programs& programs, const LaunchRequest& request);

}  // namespace clprobe
