#include "bench/figures.h"

#include <fmt/core.h>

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

std::string difference_text(const Contrast& contrast) {
  switch (contrast.difference) {
    case Difference::faster:
      return figure_text(contrast.speedup.median) + "x faster";
    case Difference::slower:
      return figure_text(1 / contrast.speedup.median) + "x slower";
    case Difference::none:
      return "no measurable difference";
    case Difference::inconclusive:
      break;
  }
  return "too noisy to tell";
}

}  // namespace clprobe
