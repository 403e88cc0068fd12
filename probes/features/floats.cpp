// Floating point. Every expected result is exact, so results are compared bit for bit.

#include <CL/cl.h>
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "features/features.h"

namespace clprobe {
namespace {

struct Precision {
  const char* name;
  int bits;
  int fraction_bits;
  const char* config;
  const char* extension;  // null if every device has it

  int least_exponent() const { return 2 - (1 << (bits - fraction_bits - 2)); }

  bool present(const Properties& device) const {
    return extension == nullptr || has_extension(device, extension);
  }
  bool claims(const Properties& device, std::uint64_t bit) const {
    return present(device) && (device.number(config).value_or(0) & bit) != 0;
  }

  // The bits of a value that this precision holds exactly.
  std::uint64_t bits_of(double value) const {
    const int exponent = std::max(std::ilogb(value), least_exponent());
    const auto significand =
        static_cast<std::uint64_t>(std::ldexp(std::abs(value), fraction_bits - exponent));
    const std::uint64_t sign = value < 0 ? std::uint64_t{1} << (bits - 1) : 0;
    return sign | ((static_cast<std::uint64_t>(exponent - least_exponent()) << fraction_bits) +
                   significand);
  }
};

constexpr Precision kHalf{"half", 16, 10, "CL_DEVICE_HALF_FP_CONFIG", "cl_khr_fp16"};
constexpr Precision kFloat{"float", 32, 23, "CL_DEVICE_SINGLE_FP_CONFIG", nullptr};
constexpr Precision kDouble{"double", 64, 52, "CL_DEVICE_DOUBLE_FP_CONFIG", "cl_khr_fp64"};
constexpr std::array kPrecisions{kFloat, kDouble, kHalf};

struct Wanted {
  std::uint64_t slot;
  const char* label;
  double value;
};

std::vector<std::uint32_t> halves_of(std::uint64_t bits) {
  return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32U)};
}

Case float_case(const Precision& precision, const char* option,
                const std::vector<std::uint64_t>& inputs, const std::vector<Wanted>& results) {
  Trial trial{
      program_from("features/floats.cl", fmt::format("-DBITS={}{}", precision.bits, option))};
  std::vector<std::uint32_t> in;
  for (const std::uint64_t bits : inputs) {
    for (const std::uint32_t half : halves_of(bits)) in.push_back(half);
  }
  Memory out{.bytes = 8 * kWordBytes};
  for (const auto& [slot, label, value] : results) {
    out.expected.push_back({.offset = 2 * slot,
                            .count = 2,
                            .words = halves_of(precision.bits_of(value)),
                            .label = label});
  }
  trial.steps = {one_item("floats", {add_input(trial, literal_words(in)), add_memory(trial, out)})};
  return {precision.name, trial};
}

Case product_and_sum(const Precision& precision, double a, double b, double c) {
  return float_case(precision, "",
                    {precision.bits_of(a), precision.bits_of(b), precision.bits_of(c)},
                    {{0, "a product", a * b}, {1, "a sum", a + c}});
}

// The product needs nearly all of the fraction, so a narrower type cannot stand in.
std::vector<Case> arithmetic_cases(const Precision& precision, const Properties& device,
                                   std::uint32_t seed) {
  if (!precision.present(device)) return {};
  const std::uint32_t top = 1U << (precision.fraction_bits / 2 - 1);
  const auto factor = [&](std::uint64_t i) {
    return static_cast<double>(top + pattern(seed, i) % top);
  };
  return {product_and_sum(precision, factor(0), factor(1), factor(2))};
}

Case denormal_case(const Precision& precision, const Properties& /*device*/, std::uint32_t seed) {
  const double least = std::ldexp(1.0, precision.least_exponent() - precision.fraction_bits);
  return product_and_sum(precision, least * (seed % 64 + 1), 2, least * 3);
}

// (1 + e)(1 - e) rounds to 1, so only a fused operation keeps the -e^2.
Case fma_case(const Precision& precision, const Properties& /*device*/, std::uint32_t seed) {
  const double e = std::ldexp(1.0, -(precision.fraction_bits / 2 + 2));
  const double scale = 1U << (seed / 2 % 8);
  return float_case(
      precision, " -DFUSED",
      {precision.bits_of((1 + e) * scale), precision.bits_of(1 - e), precision.bits_of(-scale)},
      {{0, "fma((1 + e) * s, 1 - e, -s), which is zero unless fused", -e * e * scale}});
}

// An odd integer just past the fraction's reach lies halfway between two values; the upper is even.
Case rounding_case(const Precision& precision, const Properties& device, std::uint32_t seed) {
  const std::uint64_t odd = (std::uint64_t{2} << precision.fraction_bits) + 4 * (seed % 64) + 3;
  const auto lower = static_cast<double>(odd - 1);
  std::vector<Wanted> results;
  if (precision.claims(device, CL_FP_ROUND_TO_NEAREST))
    results.push_back({0, "to nearest even", lower + 2});
  if (precision.claims(device, CL_FP_ROUND_TO_ZERO)) results.push_back({1, "toward zero", lower});
  if (precision.claims(device, CL_FP_ROUND_TO_INF)) {
    results.push_back({2, "toward +infinity", -lower});
    results.push_back({3, "toward -infinity", -lower - 2});
  }
  return float_case(precision, " -DROUNDING", {odd}, results);
}

// A case for each precision whose configuration has one of `bits`. A clear bit promises nothing.
auto where_claimed(std::uint64_t bits,
                   Case (*make)(const Precision&, const Properties&, std::uint32_t)) {
  return [=](const Properties& device, std::uint32_t seed) {
    std::vector<Case> cases;
    for (const Precision& precision : kPrecisions) {
      if (precision.claims(device, bits)) cases.push_back(make(precision, device, seed));
    }
    return cases;
  };
}

}  // namespace

FeatureProbe fp64_probe() {
  return feature_probe("fp64",
                       "With cl_khr_fp64: a product and a sum of doubles that no float could hold.",
                       [](const Properties& device, std::uint32_t seed) {
                         return arithmetic_cases(kDouble, device, seed);
                       });
}

FeatureProbe fp16_probe() {
  return feature_probe("fp16", "With cl_khr_fp16: a product and a sum of halves.",
                       [](const Properties& device, std::uint32_t seed) {
                         return arithmetic_cases(kHalf, device, seed);
                       });
}

FeatureProbe denormals_probe() {
  return feature_probe("fp-denormals",
                       "Multiplies and adds denormals in each precision that has CL_FP_DENORM.",
                       where_claimed(CL_FP_DENORM, denormal_case));
}

FeatureProbe fma_probe() {
  return feature_probe("fp-fma",
                       "Checks that fma() rounds only once, in each precision that has CL_FP_FMA.",
                       where_claimed(CL_FP_FMA, fma_case));
}

FeatureProbe rounding_probe() {
  return feature_probe(
      "fp-rounding",
      "Converts an integer that lies halfway between two values, in each rounding mode that each "
      "precision claims.",
      where_claimed(CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF,
                    rounding_case));
}

}  // namespace clprobe
