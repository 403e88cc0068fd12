#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "clprobe/benchmark.h"

namespace clprobe {

// With fewer samples than this, no interval reaches 95%.
inline constexpr std::size_t kFewestSamples = 6;

// The median of at least one sample, between the two that hold it with 95% confidence or more.
// That assumes nothing of the distribution, which for timings has a long tail.
Estimate estimate_median(std::vector<double> samples);

// Half of the interval, as a share of the median.
double uncertainty(const Estimate& estimate);

// A speed-up counts only if its whole interval is further from 1 than 5% and than the control's.
// Otherwise it is `none`, unless the noise is large enough to hide a difference that matters.
Difference judge_difference(const Estimate& speedup, const Estimate& control);

// The sizes after which the curve of `variant` begins to get markedly worse. A slope over several
// sizes is one step.
std::vector<std::uint64_t> find_steps(const Experiment& experiment, std::string_view variant);

}  // namespace clprobe
