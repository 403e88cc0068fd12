#include "functions/references.h"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "cases/case_trial.h"
#include "cases/registry.h"

namespace clprobe {
namespace {

bool is_same_number(Real a, Real b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

TEST(References, GiveWhatTheSpecificationPrescribes) {
  using namespace reference;
  const std::pair<Real, Real> pairs[] = {{sinpi(-3), -0.0L},
                                         {sinpi(1e20L), 0},
                                         {sinpi(kInfinity), kNotANumber},
                                         {cospi(1.5L), 0},
                                         {cospi(-0.0L), 1},
                                         {sinpi(1) / cospi(1), -0.0L},
                                         {sinpi(-0.5L) / cospi(-0.5L), -kInfinity},
                                         {powr(0, 0), kNotANumber},
                                         {powr(1, kInfinity), kNotANumber},
                                         {powr(-0.0L, -1), kInfinity},
                                         {powr(-2, 2), kNotANumber},
                                         {rootn(-0.0L, -3), -kInfinity},
                                         {rootn(-0.0L, 2), 0},
                                         {rootn(-4, 2), kNotANumber},
                                         {rootn(2, 0), kNotANumber},
                                         {fract(-kInfinity, Element::f32), -0.0L},
                                         {fract(-1e-20L, Element::f32), 0x1.fffffep-1L},
                                         {nextafter(1, 0, Element::f16), 0x1.ffcp-1L},
                                         {nextafter(-0.0L, 1, Element::f32), 0x1p-149L},
                                         {nextafter(65504, kInfinity, Element::f16), kInfinity},
                                         {remquo_bits(-1001, 2), -116}};
  for (const auto& pair : pairs)
    EXPECT_PRED2(is_same_number, pair.first, pair.second) << &pair - pairs;
}

TEST(References, FmaRoundsOnlyOnce) {
  std::mt19937_64 dice(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat
  std::uniform_real_distribution<double> any(-2, 2);
  for (int i = 0; i < 100000; ++i) {
    const double a = any(dice);
    const double b = any(dice);
    const double c = i % 3 == 0 ? -a * b : std::ldexp(any(dice), -(i % 120));
    ASSERT_EQ(rounded_to(Element::f64, reference::fma(a, b, c)), std::fma(a, b, c));
  }
  EXPECT_EQ(rounded_to(Element::f32, reference::fma(1.5L, 1 + 0x1p-23L, -0x1p-126L)),
            1.5L + 0x1p-23L);
}

TEST(Numbers, RoundInEachMode) {
  EXPECT_EQ(rounded_to(Element::f16, 2051), 2052);
  EXPECT_EQ(rounded_to(Element::f16, -2049, Rounding::down), -2050);
  EXPECT_EQ(rounded_to(Element::f16, 65520), kInfinity);
  EXPECT_EQ(rounded_to(Element::f16, 1e10L, Rounding::zero), 65504);
  EXPECT_EQ(rounded_to(Element::f32, 1e-60L, Rounding::up), 0x1p-149L);
}

TEST(Numbers, AllowOverflowAndFlushingOnlyWhereTheSpecificationDoes) {
  const Operands plain;
  const Allowed near_two = within_ulps(2, 4, plain);
  EXPECT_EQ(near_two.high, 2 + 4 * 0x1p-22L);
  EXPECT_EQ(within_ulps(highest_of(Element::f32), 2, plain).high, kInfinity);
  EXPECT_LT(within_ulps(0x1.fffffp127L, 2, plain).high, kInfinity);
  EXPECT_GT(correctly_rounded(0x1p-130L, plain).low, 0);
  EXPECT_PRED2(is_same_number, correctly_rounded(0x1p-130L, {.flushes = true}).low, -0.0L);
  EXPECT_EQ(correctly_rounded(0x1p-126L, {.flushes = true}).low, 0x1p-126L);
}

// The headers of clprobe's own probes are not checked when it starts.
TEST(Cases, EachMakesATrialAndNamesOnlyCasesThatExist) {
  Properties device;
  for (const char* name : {"CL_DEVICE_MAX_WORK_GROUP_SIZE", "CL_DEVICE_LOCAL_MEM_SIZE"})
    device.set(name, std::uint64_t{1024});
  for (const FeatureProbe& probe : feature_probes()) {
    for (const Case& each : probe.cases) {
      SCOPED_TRACE(each.info.id);
      EXPECT_TRUE(each.prerequisite().empty() || find_case(each.prerequisite()) != nullptr);
      EXPECT_NO_THROW(is_risky(each, device));
      EXPECT_NO_THROW(is_optional(each, device));
      const Trial trial = case_trial(each, device, 1);
      if (each.builtin) {
        EXPECT_GE(std::get<Launch>(trial.steps.at(0)).global.at(0), 48U);
      }
    }
  }
}

}  // namespace
}  // namespace clprobe
