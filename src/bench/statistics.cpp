#include "bench/statistics.h"

#include <algorithm>
#include <cmath>

#include "bench/figures.h"

namespace clprobe {
namespace {

constexpr double kSmallestDifference = 1.05;
constexpr double kLargestHidden = 1.35;
constexpr double kStepFactor = 1.5;
constexpr double kSlopeFactor = 1.25;
constexpr double kLongStepFactor = 1.75;  // over two sizes

// How many samples to pass over at each end: the chance that no more than this many fall under the
// true median is binomial, and must stay within 2.5%.
std::size_t outside_interval(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_term = -n * std::log(2.0);
  double chance = std::exp(log_term);
  for (std::size_t passed = 0;; ++passed) {
    const auto k = static_cast<double>(passed);
    log_term += std::log((n - k) / (k + 1));
    chance += std::exp(log_term);
    if (chance > 0.025) return passed;
  }
}

// The furthest that the interval gets from 1, as a factor.
double reach_from_one(const Estimate& ratio) { return std::max(ratio.high, 1 / ratio.low); }

}  // namespace

Estimate estimate_median(std::vector<double> samples) {
  std::sort(samples.begin(), samples.end());
  const std::size_t count = samples.size();
  const std::size_t passed = outside_interval(count);
  return {(samples.at((count - 1) / 2) + samples.at(count / 2)) / 2, samples.at(passed),
          samples.at(count - 1 - passed)};
}

double uncertainty(const Estimate& estimate) {
  return (estimate.high - estimate.low) / 2 / estimate.median;
}

Difference judge_difference(const Estimate& speedup, const Estimate& control) {
  const double margin = std::max(kSmallestDifference, reach_from_one(control));
  if (speedup.low > margin) return Difference::faster;
  if (speedup.high < 1 / margin) return Difference::slower;
  return std::max(margin, reach_from_one(speedup)) > kLargestHidden ? Difference::inconclusive
                                                                    : Difference::none;
}

std::vector<std::uint64_t> find_steps(const Experiment& experiment, std::string_view variant) {
  const std::vector<const Measurement*> curve = curve_of(experiment, variant);
  const auto worsens = [&](std::size_t from, std::size_t to, double factor) {
    if (to >= curve.size()) return false;
    // A cost that gets worse goes from the lesser figure to the greater; a rate, the other way.
    const Estimate& lesser = curve[is_cost(experiment) ? from : to]->value;
    const Estimate& greater = curve[is_cost(experiment) ? to : from]->value;
    return greater.median > lesser.median * factor && greater.low > lesser.high;
  };
  std::vector<std::uint64_t> steps;
  bool on_slope = false;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    if (!worsens(i, i + 1, kSlopeFactor)) {
      on_slope = false;
    } else if (!on_slope) {
      // A cache that is a little too small still serves some loads, which spreads its step.
      on_slope = worsens(i, i + 1, kStepFactor) ||
                 (is_cost(experiment) && worsens(i, i + 2, kLongStepFactor));
      if (on_slope) steps.push_back(curve[i]->size.value_or(0));
    }
  }
  return steps;
}

}  // namespace clprobe
