#pragma once

// What a probe's result can be taken to show.

#include <string>
#include <string_view>

#include "clprobe/report.h"
#include "fit/known_limit.h"

namespace clprobe {

// How a result that claims no fault contradicts itself, as a clause; empty if it does not. Such a
// result decides nothing.
std::string contradiction(const FeatureResult& feature);

// Whether the case was not run, for another cause than the memory budget.
bool is_left_out(const CaseResult& one);

// Whether the rules found more than a note in what the probe saw.
bool has_fault(const Device& device, std::string_view probe);

// No probe saw anything work, and one is broken or inconclusive.
bool only_fails(const Device& device);

// The plainest kernel fails, or the device only fails and one broken feature does not explain it.
bool is_dead(const Device& device);

}  // namespace clprobe
