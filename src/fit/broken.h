#pragma once

#include <vector>

#include "fit/fit.h"

namespace clprobe {

// A warning for each thing in `needs.uses` that the device's audit found broken.
std::vector<KernelFinding> broken_uses(const Needs& needs, const KnownDevice& known);

}  // namespace clprobe
