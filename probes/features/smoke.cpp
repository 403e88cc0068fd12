#include "features/features.h"

namespace clprobe {
namespace {

std::vector<Case> smoke_cases(const Properties& device, std::uint32_t seed) {
  Trial trial;
  const Argument from = add_input(trial, pattern_words(seed, kCopiedWords));
  const Argument to = add_output(trial, pattern_words(seed, kCopiedWords));
  trial.steps = {add_copy_program(device, trial, from, to)};
  return {{"a copy", trial}};
}

void note_preferred_multiple(const Properties& /*device*/, const std::vector<CaseOutcome>& outcomes,
                             FeatureResult& result) {
  for (const KernelFacts& kernel : outcomes.front().outcome.kernels) {
    if (kernel.preferred_multiple)
      result.details["preferred_multiple"] = std::to_string(*kernel.preferred_multiple);
  }
}

}  // namespace

Launch add_copy_program(const Properties& device, Trial& trial, const Argument& from,
                        const Argument& to) {
  trial.program = program_from("features/smoke.cl");
  return spread(device, "smoke", {from, to}, kCopiedWords);
}

Trial pattern_trial(const Properties& device, Program program, const std::string& kernel,
                    std::uint32_t seed, std::uint64_t words) {
  Trial trial{std::move(program)};
  trial.steps = {spread(
      device, kernel, {word_argument(seed), add_output(trial, pattern_words(seed, words))}, words)};
  return trial;
}

FeatureProbe smoke_probe() {
  FeatureProbe probe = feature_probe(
      "smoke",
      "Builds and runs the plainest kernel, a copy of 64 words. It runs first; if it fails, the "
      "device's other probes are skipped.",
      smoke_cases);
  probe.conclude = note_preferred_multiple;
  return probe;
}

}  // namespace clprobe
