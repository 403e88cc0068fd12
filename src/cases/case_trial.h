#pragma once

// From a case and a device to a trial.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cases/case.h"

namespace clprobe {

// The case alone, in a program of its own. Throws UserError if its header is wrong. With the
// `element` of a built-in function's failure, only the call that failed.
Trial case_trial(const Case& each, const Properties& device, std::uint32_t run_seed,
                 std::optional<std::uint64_t> element = std::nullopt);

// Of a built-in function, as builtin_calls() gives them for the trial with this seed.
std::vector<Mismatch> calls_of(const Case& each, const Properties& device, std::uint32_t run_seed);

// The case with all that Case::add_arguments adds. For one whose trial is made several times.
Case with_arguments(Case each, std::uint32_t seed);

// Why the case is not for this device, as a clause; empty if it is.
std::string why_unsupported(const Case& each, const Properties& device);

// Whether nothing promises it, so that a failure makes it `rejected` and not `broken`.
bool is_optional(const Case& each, const Properties& device);

// Whether drivers are known to crash or hang on its kind, so that it runs after all others.
bool is_risky(const Case& each, const Properties& device);

// Whether the specification promises nothing of its context afterwards, so that its worker must go.
bool spoils_context(const Case& each, const Properties& device);

}  // namespace clprobe
