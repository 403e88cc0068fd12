#pragma once

// The one search that serves every limit. It knows sizes and outcomes, and nothing of drivers.

#include <cstdint>
#include <functional>
#include <optional>

#include "clprobe/probe.h"
#include "clprobe/results.h"

namespace clprobe {

struct SearchTerms {
  LimitPlan plan;
  std::optional<std::uint64_t> reported;  // empty for a limit that no query gives
  std::uint64_t memory_budget = kNoLimit;
  bool beyond = false;
  bool cautious = false;  // a GPU: even cheap sizes are approached from below
};

// Runs the trial of one size, in a fresh worker if the one before it failed. An undecided outcome
// ends the search, which then reports what it knows.
using Attempt = std::function<Outcome(std::uint64_t size)>;

// Fills in `promised`, `works`, `verdict`, `reason`, `exact`, `stopped_by`, `failure` and `trials`.
// The reason is worded in `result.unit`.
void search_limit(const SearchTerms& terms, const Attempt& attempt, LimitResult& result);

}  // namespace clprobe
