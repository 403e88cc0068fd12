#include <fmt/core.h>

#include "bench/conclusions.h"
#include "bench/figures.h"
#include "model/units.h"
#include "timing/spaces.h"

namespace clprobe {
namespace {

constexpr double kHalfSpeed = 0.5;

Conclusion conclude_private_size(const Experiment& experiment) {
  const auto curve = curve_of(experiment, kFixedIndex);
  const auto floats = [](const Measurement* point) { return point->size.value_or(0) / 4; };
  for (std::size_t i = 0; !experiment.steps.empty() && i + 1 < curve.size(); ++i) {
    if (curve[i]->size != experiment.steps.front()) continue;
    return {"private-size", "spills",
            fmt::format("A private array falls out of registers between {} and {} floats, where "
                        "updates drop from {} to {} GB/s.",
                        floats(curve[i]), floats(curve[i + 1]), figure_text(curve[i]->value.median),
                        figure_text(curve[i + 1]->value.median)),
            fmt::format("Keep a work-item's hot arrays within {} floats.", floats(curve[i]))};
  }
  if (could_hide_step(experiment))
    return too_noisy("private-size", "where a private array leaves the registers");
  return {"private-size", "flat",
          fmt::format("A private array shows no sudden loss of speed from {} to {} floats.",
                      floats(curve.front()), floats(curve.back())),
          "In that range, size private arrays as the algorithm needs."};
}

Conclusion conclude_private_index(const Measurement& computed) {
  const Holds slow = differs_by(computed, kHalfSpeed);
  if (slow == Holds::unknown) return too_noisy("private-index", "what a computed index costs");
  const std::string message =
      fmt::format("A small private array with a computed index, against fixed ones: {}.",
                  difference_text(computed));
  if (slow == Holds::no) return {"private-index", "cheap", message, "Index it as is clearest."};
  return {"private-index", "costly", message,
          "Unroll loops over private arrays, so that every index is known when compiling."};
}

}  // namespace

Conclusions conclude_table_reads(const Experiment& experiment, const Properties& /*device*/) {
  const auto scattered = [&](const char* space) -> const Measurement& {
    return measurement_of(experiment, std::string(space) + kScatteredReads);
  };
  const Holds argument = differs_by(scattered(kArgumentSpace), kHalfSpeed);
  const Holds table = differs_by(scattered(kTableSpace), kHalfSpeed);
  const std::string message = fmt::format(
      "Where each work-item reads another address, against global memory: a constant argument, "
      "{}; a program-scope table, {}.",
      difference_text(scattered(kArgumentSpace)), difference_text(scattered(kTableSpace)));
  if (argument == Holds::yes || table == Holds::yes) {
    return {{"constant-scatter", "costly", message,
             "Put lookup tables that work-items index differently in local or global memory."}};
  }
  if (argument == Holds::unknown || table == Holds::unknown) {
    return {too_noisy("constant-scatter", "what scattered constant reads cost")};
  }
  return {{"constant-scatter", "cheap", message, "Lookup tables can stay in constant memory."}};
}

Conclusions conclude_streaming(const Experiment& experiment, const Properties& /*device*/) {
  return {{"global-bandwidth", "measured",
           fmt::format("{} reaches {} GB/s.", experiment.title,
                       figure_text(fastest_of(experiment).value.median)),
           "A kernel near this rate can gain only by moving fewer bytes."}};
}

Conclusions conclude_private_array(const Experiment& experiment, const Properties& /*device*/) {
  return {conclude_private_size(experiment),
          conclude_private_index(measurement_of(experiment, kComputedIndex))};
}

}  // namespace clprobe
