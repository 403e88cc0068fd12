#include "bench/figures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/units.h"

namespace clprobe {

bool is_cost(const Experiment& experiment) { return experiment.unit == "ns"; }

std::vector<const Measurement*> curve_of(const Experiment& experiment, std::string_view variant) {
  std::vector<const Measurement*> curve;
  for (const Measurement& measurement : experiment.measurements) {
    if (measurement.variant == variant) curve.push_back(&measurement);
  }
  return curve;
}

std::string figure_text(double figure) {
  if (!(figure >= 0.001 && figure < 1e7)) return fmt::format("{:.2g}", figure);
  if (figure >= 99.95) return grouped(static_cast<std::uint64_t>(std::llround(figure)));
  return fmt::format("{:#.3g}", figure);
}

std::string difference_text(const Experiment& experiment, const Measurement& measurement,
                            const std::string& than) {
  const Contrast& contrast = measurement.comparison.value();
  if (contrast.difference == Difference::none) return "no measurable difference";
  double speedup = contrast.speedup.median;
  for (const Measurement* baseline : curve_of(experiment, contrast.baseline)) {
    if (baseline->size != contrast.baseline_size) continue;
    const double ratio = measurement.value.median / baseline->value.median;
    speedup = is_cost(experiment) ? 1 / ratio : ratio;
  }
  if (contrast.difference == Difference::faster && speedup > 1)
    return figure_text(speedup) + "x faster" + than;
  if (contrast.difference == Difference::slower && speedup < 1)
    return figure_text(1 / speedup) + "x slower" + than;
  return fmt::format("{} to {} times the speed",
                     figure_text(std::min(speedup, contrast.speedup.low)),
                     figure_text(std::max(speedup, contrast.speedup.high)));
}

}  // namespace clprobe
