#pragma once

// The one search that serves every limit. It knows sizes and outcomes, and nothing of drivers.
//
// 1. A tiny size comes first, to show that the probe works at all.
// 2. The sizes then grow towards the reported figure. They include powers of two and their
//    neighbours, and any size that a policy requires.
// 3. If one fails, it tries just under that, since most shortfalls are only a few bytes.
// 4. It then bisects, and runs both sides of the boundary once more.
// 5. The failure may be only a hole, so it goes on through the larger sizes of step 2 that are
//    promised. It stops once two in a row crash, hang or give wrong data.

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "clprobe/probe.h"
#include "clprobe/results.h"

namespace clprobe {

struct SearchTerms {
  LimitPlan plan;
  std::optional<std::uint64_t> reported;  // empty for a limit that no query gives
  std::uint64_t memory_budget = kNoLimit;
  bool beyond = false;
  bool cautious = false;                // a GPU: even cheap sizes are approached from below
  std::vector<std::uint64_t> required;  // sizes to try on the way up, since a policy needs them
  std::vector<std::uint64_t> between;   // and more, to find a size that fails under one that works
};

// Runs the trial of one size. For a size that has just failed, a failure is a proven one. An
// undecided outcome ends the search, which then reports what it knows.
using Attempt = std::function<Outcome(std::uint64_t size)>;

// Fills in the verdict and all that goes with it, worded in `result.unit`. Returns false if a
// result did not repeat.
bool search_limit(const SearchTerms& terms, const Attempt& attempt, LimitResult& result);

}  // namespace clprobe
