#include <fmt/format.h>

#include <algorithm>

#include "bench/conclusions.h"
#include "bench/figures.h"
#include "model/lists.h"
#include "timing/widths.h"

namespace clprobe {
namespace {

constexpr double kWorthVectorising = 1.5;
constexpr double kNearBest = 0.9;

struct WidthQuestion {
  const char* id;
  const char* work;
  const char* element;
  const char* preference;  // the property in which the driver states its own
};

std::string preferred_width(const Experiment& experiment, const Properties& device,
                            const WidthQuestion& question) {
  const auto width = device.number(question.preference);
  const auto* known = std::find(kVectorWidths.begin(), kVectorWidths.end(), width);
  if (known == kVectorWidths.end()) return "";
  const Measurement& preferred = measurement_of(experiment, vector_type(question.element, *known));
  return fmt::format(" The driver prefers width {}, which gives {:.0f}% of that.", *known,
                     100 * preferred.value.median / fastest_of(experiment).value.median);
}

Conclusion conclude_width(const Experiment& experiment, const Properties& device,
                          const WidthQuestion& question) {
  const Measurement& best = fastest_of(experiment);
  const Holds gains = best.comparison ? differs_by(best, kWorthVectorising) : Holds::no;
  if (gains == Holds::unknown) {
    return too_noisy(question.id, fmt::format("if vectors speed up {}", question.work));
  }
  const std::string message = fmt::format(
      "The best type for {} is {}, at {} {}{}.{}", question.work, best.variant,
      figure_text(best.value.median), experiment.unit,
      best.comparison
          ? fmt::format(" (against {}: {})", question.element, difference_text(experiment, best))
          : "",
      preferred_width(experiment, device, question));
  if (gains == Holds::no) {
    return {question.id, "scalar", message,
            fmt::format("Scalar {} will do; use vectors where they suit the data.", question.work)};
  }
  const Measurement* narrowest = find_where(experiment.measurements, [&](const Measurement& each) {
    return each.value.median >= kNearBest * best.value.median;
  });
  return {question.id, "vector", message,
          fmt::format("Write {} with {}, the narrowest type within 10% of the best.", question.work,
                      narrowest->variant)};
}

}  // namespace

Conclusions conclude_arithmetic(const Experiment& experiment, const Properties& device) {
  return {conclude_width(
      experiment, device,
      {"arithmetic-width", "arithmetic", "float", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT"})};
}

Conclusions conclude_loads(const Experiment& experiment, const Properties& device) {
  return {conclude_width(experiment, device,
                         {"load-width", "loads", "uint", "CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT"})};
}

}  // namespace clprobe
