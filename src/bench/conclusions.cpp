#include "bench/conclusions.h"

#include <fmt/format.h>

#include <algorithm>

#include "bench/figures.h"
#include "bench/statistics.h"

namespace clprobe {

Holds differs_by(const Measurement& measurement, double factor) {
  const Contrast& contrast = measurement.comparison.value();
  const Estimate& speedup = contrast.speedup;
  if (contrast.difference == Difference::inconclusive) {
    const bool ruled_out = factor > 1 ? speedup.high < factor : speedup.low > factor;
    return ruled_out ? Holds::no : Holds::unknown;
  }
  const bool holds = factor > 1
                         ? contrast.difference == Difference::faster && speedup.median >= factor
                         : contrast.difference == Difference::slower && speedup.median <= factor;
  return holds ? Holds::yes : Holds::no;
}

Conclusion too_noisy(std::string id, std::string_view subject) {
  return {std::move(id), "inconclusive",
          fmt::format("The timings were too noisy to tell {}.", subject),
          "Run again on an idle machine, or with a longer --sample-time."};
}

const Measurement& measurement_of(const Experiment& experiment, std::string_view variant) {
  return *curve_of(experiment, variant).at(0);
}

const Measurement& fastest_of(const Experiment& experiment) {
  return *std::ranges::max_element(experiment.measurements, {},
                                   [](const Measurement& each) { return each.value.median; });
}

bool could_hide_step(const Experiment& experiment) {
  constexpr double kWideInterval = 0.25;
  return std::ranges::any_of(experiment.measurements, [](const Measurement& each) {
    return uncertainty(each.value) > kWideInterval;
  });
}

}  // namespace clprobe
