#pragma once

// Making a generated kernel small on the device that gets it wrong.

#include <optional>
#include <string>
#include <vector>

#include "audit/lane.h"
#include "cases/case.h"
#include "generator/generator.h"

namespace clprobe {

struct FailingKernel {
  Case generated;
  Outcome outcome;           // with a failure
  bool is_smallest = false;  // the reduction ran to its end
};

// A new worker costs more than many tries, and no failure counts before it is proven.
inline constexpr TrialTerms kKeepWorker{
    .may_be_rejected = true, .keep_after_refusal = true, .keep_after_wrong_data = true};

// The case itself and ever smaller legal ones, each of which failed once in the same way. They end
// early at a kernel that `will_do`. Empty if the case does not fail alone.
std::vector<FailingKernel> reduction_steps(Lane& lane, const Case& generated,
                                           const tree::KernelTest& will_do);

// The smallest of those that also fails by the rules for any case. Empty if none does.
std::optional<FailingKernel> proven(Lane& lane, std::vector<FailingKernel> steps);

// Points the drivers' caches of the target's workers at `folder`. Each of thousands of kernels is
// built once, and would fill the user's own caches.
void keep_caches_in(const std::string& folder, Target& target);

}  // namespace clprobe
