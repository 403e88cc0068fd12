#include <algorithm>

#include "features/features.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kContenders = 1024;

std::vector<Case> atomic_cases(const Properties& device, std::uint32_t seed, bool wide) {
  std::uint64_t sum = 0;
  std::uint32_t largest = 0;
  for (std::uint64_t i = 0; i < kContenders; ++i) {
    sum += pattern(seed, i);
    largest = std::max(largest, pattern(seed, i));
  }
  const auto low = static_cast<std::uint32_t>(sum);
  Trial trial{program_from("features/atomics.cl", wide ? "-DWIDE" : "")};
  const Span expected = wide ? literal_words({low, static_cast<std::uint32_t>(sum >> 32U)})
                             : literal_words({low, largest, low});
  trial.steps = {spread(device, wide ? "atomics64" : "atomics32",
                        {word_argument(seed), add_output(trial, expected)}, kContenders)};
  return {{wide ? "a sum" : "sums and a maximum", trial}};
}

// They are part of the full profile from OpenCL 1.1, and optional in the embedded one.
bool has_32_bit_atomics(const Properties& device) {
  return is_at_least(device, {1, 1}) &&
         (!is_embedded(device) || (has_extension(device, "cl_khr_global_int32_extended_atomics") &&
                                   has_extension(device, "cl_khr_local_int32_base_atomics")));
}

}  // namespace

FeatureProbe atomics32_probe() {
  return feature_probe(
      "atomics-32", "Has 1,024 work-items add to global and local counters, and raise a maximum.",
      [](const Properties& device, std::uint32_t seed) {
        return has_32_bit_atomics(device) ? atomic_cases(device, seed, false) : std::vector<Case>();
      });
}

FeatureProbe atomics64_probe() {
  return feature_probe("atomics-64",
                       "With cl_khr_int64_base_atomics: has 1,024 work-items add to a counter that "
                       "carries past 32 bits.",
                       [](const Properties& device, std::uint32_t seed) {
                         return has_extension(device, "cl_khr_int64_base_atomics")
                                    ? atomic_cases(device, seed, true)
                                    : std::vector<Case>();
                       });
}

}  // namespace clprobe
