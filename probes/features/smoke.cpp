#include "features/features.h"

namespace clprobe {

FeatureProbe smoke_probe() {
  return {
      .info = {"smoke", ProbeGroup::features,
               "Builds and runs the plainest kernel, a copy of 64 words. It runs first; if it "
               "fails, the device's other probes are skipped."},
      .cases =
          [](const Properties& device, std::uint32_t seed) {
            Trial trial{program_from("features/smoke.cl")};
            const Span words = pattern_words(seed, 64);
            const std::vector arguments{add_input(trial, words), add_output(trial, words)};
            trial.steps = {spread(device, "smoke", arguments, words.count)};
            return std::vector<Case>{{"copy", trial}};
          },
      .conclude =
          [](const Properties&, const std::vector<CaseOutcome>& outcomes, FeatureResult& result) {
            for (const KernelFacts& kernel : outcomes.front().outcome.kernels) {
              if (kernel.preferred_multiple)
                result.details["preferred_multiple"] = std::to_string(*kernel.preferred_multiple);
            }
          }};
}

}  // namespace clprobe
