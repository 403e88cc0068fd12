#include "bench/statistics.h"

#include <gmock/gmock.h>

#include <numeric>

namespace clprobe {
namespace {

Estimate median_of_one_to(std::size_t count) {
  std::vector<double> samples(count);
  std::iota(samples.rbegin(), samples.rend(), 1);
  return estimate_median(samples);
}

Experiment doubling_curve(const std::string& unit, const std::vector<double>& figures) {
  Experiment experiment{.unit = unit};
  std::uint64_t size = 1;
  for (const double figure : figures) {
    experiment.measurements.push_back({"curve", size, {figure, figure * 0.99, figure * 1.01}});
    size *= 2;
  }
  return experiment;
}

TEST(BenchStatistics, TheIntervalHasTheRanksOfTheBinomialTables) {
  EXPECT_EQ(median_of_one_to(6), (Estimate{3.5, 1, 6}));
  EXPECT_EQ(median_of_one_to(9), (Estimate{5, 2, 8}));
  EXPECT_EQ(median_of_one_to(20), (Estimate{10.5, 6, 15}));
  EXPECT_EQ(median_of_one_to(100), (Estimate{50.5, 40, 61}));
}

TEST(BenchStatistics, ADifferenceMustClearItsControl) {
  const Estimate steady{1, 0.99, 1.01};
  EXPECT_EQ(judge_difference({1.2, 1.15, 1.25}, steady), Difference::faster);
  EXPECT_EQ(judge_difference({0.8, 0.75, 0.85}, steady), Difference::slower);
  EXPECT_EQ(judge_difference({1.03, 1.02, 1.04}, steady), Difference::none);
  EXPECT_EQ(judge_difference({1.2, 1.15, 1.25}, {1, 0.8, 1.1}), Difference::none);
}

TEST(BenchStatistics, NoiseIsNotCalledNoDifference) {
  EXPECT_EQ(judge_difference({1, 0.5, 2}, {1, 0.99, 1.01}), Difference::inconclusive);
  EXPECT_EQ(judge_difference({1, 0.99, 1.01}, {1, 0.5, 2}), Difference::inconclusive);
}

TEST(BenchStatistics, ASlopeIsOneStep) {
  EXPECT_THAT(find_steps(doubling_curve("ns", {20, 20, 70, 130, 140, 150, 210, 290, 300}), "curve"),
              testing::ElementsAre(2, 32));
  EXPECT_THAT(find_steps(doubling_curve("ns", {20, 21, 22, 23}), "curve"), testing::IsEmpty());
  EXPECT_THAT(find_steps(doubling_curve("GB/s", {50, 100, 100, 10}), "curve"),
              testing::ElementsAre(4));
}

}  // namespace
}  // namespace clprobe
