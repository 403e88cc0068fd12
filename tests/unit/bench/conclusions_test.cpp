#include "bench/conclusions.h"

#include <CL/cl.h>
#include <gmock/gmock.h>

#include "bench/statistics.h"
#include "timing/calls.h"
#include "timing/spaces.h"
#include "timing/widths.h"

namespace clprobe {
namespace {

using testing::HasSubstr;

Measurement timed(std::string variant, double figure, std::optional<double> speedup = {},
                  std::optional<std::uint64_t> size = {}, double spread = 1.01) {
  const auto around = [&](double median) {
    return Estimate{median, median / spread, median * spread};
  };
  Measurement measurement{std::move(variant), size, around(figure)};
  if (speedup) {
    measurement.comparison = Contrast{"", size, around(*speedup), around(1),
                                      judge_difference(around(*speedup), around(1))};
  }
  return measurement;
}

// Global memory at 20 ns, and `space` at the given latencies, from 1 KiB up.
Experiment latencies(const char* space, const std::vector<double>& figures, double spread = 1.01) {
  Experiment experiment{.unit = "ns"};
  std::uint64_t size = 1024;
  for (const double figure : figures) {
    experiment.measurements.push_back(timed(kGlobalSpace, 20, {}, size, spread));
    experiment.measurements.push_back(timed(space, figure, 20 / figure, size, spread));
    size *= 2;
  }
  return experiment;
}

TEST(BenchConclusions, LocalMemoryIsJudgedByTimingsAndHeldAgainstItsType) {
  Properties device;
  device.set("CL_DEVICE_LOCAL_MEM_TYPE", std::uint64_t{CL_LOCAL});
  const Conclusion real = conclude_latency(latencies(kLocalSpace, {14, 14, 14}), device).at(0);
  EXPECT_EQ(real.answer, "faster");
  EXPECT_THAT(real.message, HasSubstr("which agrees"));
  const Conclusion claimed = conclude_latency(latencies(kLocalSpace, {20, 20, 14}), device).at(0);
  EXPECT_EQ(claimed.answer, "ordinary");
  EXPECT_THAT(claimed.message, HasSubstr("does not bear out"));
}

TEST(BenchConclusions, AHugeConstantBufferIsFasterUpToASize) {
  const Conclusion constant =
      conclude_latency(latencies(kArgumentSpace, {8, 8, 8, 20, 20, 20}), {}).at(0);
  EXPECT_EQ(constant.answer, "faster");
  EXPECT_THAT(constant.message, HasSubstr("up to 4 KiB, of the 32 KiB tried"));
}

TEST(BenchConclusions, SlowerMemoryIsNotCalledOrdinary) {
  EXPECT_EQ(conclude_table_latency(latencies(kTableSpace, {37, 37}), {}).at(0).answer, "slower");
  EXPECT_EQ(conclude_table_latency(latencies(kTableSpace, {20, 37}), {}).at(0).answer, "ordinary");
}

TEST(BenchConclusions, NoiseGivesNoAnswer) {
  const Conclusions all = conclude_latency(latencies(kLocalSpace, {20, 20, 20}, 2), {});
  ASSERT_EQ(all.size(), 2U);
  for (const Conclusion& conclusion : all) EXPECT_EQ(conclusion.answer, "inconclusive");
}

TEST(BenchConclusions, CacheStepsAreHeldAgainstTheReportedSize) {
  Experiment experiment = latencies(kLocalSpace, {20, 20});
  experiment.steps = {1024};
  Properties device;
  device.set("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", std::uint64_t{1536});
  EXPECT_THAT(conclude_latency(experiment, device).back().message, HasSubstr("matches a step"));
  device.set("CL_DEVICE_GLOBAL_MEM_CACHE_SIZE", std::uint64_t{65536});
  EXPECT_THAT(conclude_latency(experiment, device).back().message, HasSubstr("matches no step"));
}

TEST(BenchConclusions, OnlyTheFormThatIsSlowIsCostly) {
  Experiment experiment{.unit = "Gcall/s"};
  for (const std::string suffix : {"", kQualified}) {
    for (const char* form : {kInPlace, kPlainFunction, kAlwaysInline}) {
      experiment.measurements.push_back(timed(form + suffix, 10, 1));
    }
    experiment.measurements.push_back(timed(kNoInline + suffix, 2, 0.2));
  }
  std::vector<std::string> answers;
  for (const Conclusion& each : conclude_calls(experiment, {})) answers.push_back(each.answer);
  EXPECT_THAT(answers, testing::ElementsAre("free", "free", "costly", "no-gain"));
}

TEST(BenchConclusions, TheNarrowestOfTheFastWidthsIsAdvised) {
  Experiment experiment{.unit = "GFLOP/s", .measurements = {timed("float", 10)}};
  for (const std::uint32_t width : {2, 3, 4, 8, 16}) {
    const double speedup = width == 16 ? 8.2 : width;
    experiment.measurements.push_back(timed(vector_type("float", width), 10 * speedup, speedup));
  }
  Properties device;
  device.set("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", std::uint64_t{4});
  const Conclusion width = conclude_arithmetic(experiment, device).at(0);
  EXPECT_EQ(width.answer, "vector");
  EXPECT_THAT(width.message, HasSubstr("prefers width 4, which gives 49%"));
  EXPECT_THAT(width.advice, HasSubstr("float8"));
}

}  // namespace
}  // namespace clprobe
