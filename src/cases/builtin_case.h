#pragma once

// From a row of a table of built-in functions to a case, and from that to a trial.

#include <cstdint>
#include <optional>
#include <vector>

#include "cases/case.h"

namespace clprobe {

// A deep probe for each family.
std::vector<FeatureProbe> builtin_probes();

// For each element of the whole trial's output, its subject and, as its place, the call.
std::vector<Mismatch> builtin_calls(const Case& each, const Properties& device, std::uint32_t seed);

// With an `element` of the whole trial's output, a trial of only the call that gives it.
Trial builtin_trial(const Case& each, const Properties& device, std::uint32_t seed,
                    std::optional<std::uint64_t> element);

}  // namespace clprobe
