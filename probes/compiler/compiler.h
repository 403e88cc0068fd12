#pragma once

#include <vector>

#include "kit.h"

namespace clprobe {

// What a portable kernel may rely on. Nothing non-standard is ever a fault.
std::vector<FeatureProbe> compiler_probes();

// Its parts, one file each.
std::vector<FeatureProbe> attribute_probes();
std::vector<FeatureProbe> generic_probes();
std::vector<FeatureProbe> language_probes();

// If a case that need not work has failed, makes the result `rejected` and returns true.
bool reject_if_failed(const CaseOutcome& tried, FeatureResult& result);

}  // namespace clprobe
