#include "bench/sampler.h"

#include <gmock/gmock.h>

#include <map>

#include "kit.h"
#include "timing/trial_builder.h"

namespace clprobe {
namespace {

// A device on which a launch takes its overhead and then a known time for each unit of effort.
class BenchSampler : public testing::Test {
 protected:
  void enter(const std::string& name, double cost, std::optional<std::size_t> baseline = {},
             std::optional<std::uint64_t> size = {}) {
    costs[name] = cost;
    design.contenders.push_back(
        {name, size, baseline, 1U << 30U, [name](TrialBuilder& builder, std::uint32_t effort) {
           return Timing{builder.add_tiles(name, {word_argument(effort)}, 1), {}, 1.0 * effort};
         }});
  }

  Outcome launch_all(const Trial& trial) {
    if (++trials == failing_trial) return {.failure = Failure{.kind = FailureKind::wrong_data}};
    Outcome outcome;
    for (const Step& step : trial.steps) {
      const auto& launch = std::get<Launch>(step);
      const double jitter = 1 + noise * (pattern(7, launches++) / 4294967296.0);
      const double seconds =
          (5e-6 + costs.at(launch.kernel) * launch.arguments[0].value.word(0)) * jitter;
      longest = std::max(longest, seconds);
      outcome.times.push_back(
          {seconds + 1e-5, trial.profile ? std::optional(seconds) : std::nullopt});
    }
    return outcome;
  }

  Experiment run(double seconds = 0) {
    return run_experiment(design, {device},
                          {[this](const Trial& trial) { return launch_all(trial); },
                           BenchClock::device, 0.002, seconds});
  }

  Properties device;
  Design design{.unit = "ns"};
  std::map<std::string, double> costs;
  double noise = 0;
  int failing_trial = 0;
  int trials = 0;
  std::uint64_t launches = 0;
  double longest = 0;
};

TEST_F(BenchSampler, RecoversKnownCostsInShortLaunches) {
  enter("base", 1e-9);
  enter("twin", 1e-9, 0);
  enter("slow", 1e-4, 0);
  const Experiment experiment = run();
  ASSERT_EQ(experiment.measurements.size(), 3U);
  EXPECT_NEAR(experiment.measurements[0].value.median, 1, 0.01);
  EXPECT_EQ(experiment.measurements[1].comparison.value().difference, Difference::none);
  const Contrast slow = experiment.measurements[2].comparison.value();
  EXPECT_EQ(slow.difference, Difference::slower);
  EXPECT_NEAR(slow.speedup.median, 1e-5, 1e-7);
  EXPECT_EQ(slow.control.median, 1);
  EXPECT_LT(longest, 0.003);
}

TEST_F(BenchSampler, SamplesOnlyWhileAnIntervalIsWideAndTimeIsLeft) {
  enter("base", 1e-9);
  const std::size_t fewest = run(1000).measurements.at(0).samples.size();
  noise = 0.5;
  EXPECT_GT(run(1000).measurements.at(0).samples.size(), fewest);
  EXPECT_EQ(run(0).measurements.at(0).samples.size(), fewest);
}

TEST_F(BenchSampler, ALateFailureDiscardsTheEarlierRounds) {
  enter("base", 1e-9);
  noise = 0.5;
  failing_trial = 8;
  const Experiment experiment = run(1000);
  EXPECT_THAT(experiment.measurements, testing::IsEmpty());
  EXPECT_EQ(experiment.failure.value().kind, FailureKind::wrong_data);
}

TEST_F(BenchSampler, ACurveEndsBeforeSizesThatOutlastALaunch) {
  design.one_item = true;
  enter("small", 1e-9, {}, 1);
  enter("huge", 0.05, {}, 2);
  const Experiment experiment = run();
  ASSERT_EQ(experiment.measurements.size(), 1U);
  EXPECT_EQ(experiment.measurements[0].variant, "small");
}

}  // namespace
}  // namespace clprobe
