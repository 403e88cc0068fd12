#pragma once

#include "kit.h"

namespace clprobe {

FeatureProbe smoke_probe();
FeatureProbe fp64_probe();
FeatureProbe fp16_probe();
FeatureProbe denormals_probe();
FeatureProbe fma_probe();
FeatureProbe rounding_probe();
FeatureProbe atomics32_probe();
FeatureProbe atomics64_probe();
FeatureProbe images_probe();
FeatureProbe image3d_writes_probe();
FeatureProbe image_queries_probe();
FeatureProbe image_transfers_probe();
FeatureProbe printf_probe();
FeatureProbe sub_groups_probe();
FeatureProbe svm_probe();
FeatureProbe generic_address_space_probe();
FeatureProbe integer_dot_product_probe();
FeatureProbe spirv_probe();
FeatureProbe sub_buffer_probe();
FeatureProbe profiling_timer_probe();
FeatureProbe long_loop_probe();
FeatureProbe large_global_id_probe();
FeatureProbe many_groups_probe();
FeatureProbe barrier_probe();
FeatureProbe feature_macros_probe();
FeatureProbe kernel_queries_probe();
FeatureProbe limit_errors_probe();

inline FeatureProbe feature_probe(std::string_view id, std::string_view about,
                                  decltype(FeatureProbe::cases) cases) {
  return {.info = {id, ProbeGroup::features, about}, .cases = std::move(cases)};
}

// A conclusion for a probe whose cases are all tried: broken if any failed, naming each that did.
void broken_by_each_failure(const Properties& device, const std::vector<CaseOutcome>& outcomes,
                            FeatureResult& result);

inline Span labelled_word(std::uint64_t offset, std::uint32_t word, std::string label) {
  return {.offset = offset, .count = 1, .words = {word}, .label = std::move(label)};
}

// The smoke kernel, copying the 64 words of `from` to `to`.
inline constexpr std::uint64_t kCopiedWords = 64;
Launch add_copy_program(const Properties& device, Trial& trial, const Argument& from,
                        const Argument& to);

// The usual shape: `kernel(uint seed, __global uint *out)`, which must leave the pattern in
// `words`.
Trial pattern_trial(const Properties& device, Program program, const std::string& kernel,
                    std::uint32_t seed, std::uint64_t words = 64);

}  // namespace clprobe
