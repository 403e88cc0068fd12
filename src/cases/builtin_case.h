#pragma once

// From a row of a table of built-in functions to a case, and from that to a trial.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"

namespace clprobe {

// "normalize", "convert_int" or "a / b".
std::string function_of(const Builtin& builtin);

// A deep probe for each family.
std::vector<FeatureProbe> builtin_probes();

// For each element of the whole trial's output, its subject, the call as its place, and what is
// expected.
std::vector<Mismatch> builtin_calls(const Case& each, const Properties& device, std::uint32_t seed);

// With an `element` of the whole trial's output, a trial of only the call that gives it.
Trial builtin_trial(const Case& each, const Properties& device, std::uint32_t seed,
                    std::optional<std::uint64_t> element);

}  // namespace clprobe
