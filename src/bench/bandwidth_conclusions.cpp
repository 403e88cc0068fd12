#include <fmt/format.h>

#include "bench/conclusions.h"
#include "bench/figures.h"
#include "model/units.h"
#include "timing/spaces.h"

namespace clprobe {
namespace {

constexpr double kMuchSlower = 1 / 1.5;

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

Conclusion conclude_private_index(const Experiment& experiment) {
  const Measurement& computed = measurement_of(experiment, kComputedIndex);
  const Holds slow = differs_by(computed, kMuchSlower);
  if (slow == Holds::unknown) return too_noisy("private-index", "what a computed index costs");
  const std::string message =
      fmt::format("A private array of {} with a computed index, against fixed ones: {}.",
                  scaled_bytes(computed.size.value_or(0)), difference_text(experiment, computed));
  if (slow == Holds::no) return {"private-index", "cheap", message, "Index it as is clearest."};
  return {"private-index", "costly", message,
          "Unroll loops over private arrays, so that every index is known when compiling."};
}

Conclusion conclude_scatter(const Experiment& experiment, std::string id,
                            const std::string& space) {
  const Measurement& scattered = measurement_of(experiment, space + kScatteredReads);
  const Holds slow = differs_by(scattered, kMuchSlower);
  if (slow == Holds::unknown) {
    return too_noisy(std::move(id), fmt::format("what scattered reads of a {} cost", space));
  }
  const std::string message = fmt::format(
      "A {} against global memory, where all work-items read one address: {}; where each reads its "
      "own: {}.",
      space, difference_text(experiment, measurement_of(experiment, space + kUniformReads)),
      difference_text(experiment, scattered));
  if (slow == Holds::no)
    return {std::move(id), "cheap", message, "It can hold a lookup table at no loss."};
  return {std::move(id), "costly", message,
          "Put lookup tables that work-items index differently in local or global memory."};
}

}  // namespace

Conclusions conclude_shared_reads(const Experiment& experiment, const Properties& /*device*/) {
  return {conclude_scatter(experiment, "argument-scatter", kArgumentSpace)};
}

Conclusions conclude_table_reads(const Experiment& experiment, const Properties& /*device*/) {
  return {conclude_scatter(experiment, "table-scatter", kTableSpace)};
}

Conclusions conclude_streaming(const Experiment& experiment, const Properties& /*device*/) {
  return {{"global-bandwidth", "measured",
           fmt::format("{} reaches {} GB/s.", experiment.title,
                       figure_text(fastest_of(experiment).value.median)),
           "A kernel near this rate can gain only by moving fewer bytes."}};
}

Conclusions conclude_private_array(const Experiment& experiment, const Properties& /*device*/) {
  return {conclude_private_size(experiment), conclude_private_index(experiment)};
}

}  // namespace clprobe
