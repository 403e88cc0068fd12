#pragma once

#include <vector>

#include "kit.h"

namespace clprobe {

// What a portable kernel may rely on. Nothing non-standard is ever a fault.
std::vector<FeatureProbe> compiler_probes();

}  // namespace clprobe
