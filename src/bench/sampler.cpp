#include "bench/sampler.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <span>

#include "bench/figures.h"
#include "bench/statistics.h"
#include "drivers/worker.h"
#include "system/process.h"
#include "timing/trial_builder.h"

namespace clprobe {
namespace {

constexpr double kLongestAim = 0.02;
constexpr double kLongestLaunch = 0.06;
constexpr double kOverheadsPerLaunch = 40;
constexpr double kOneItemShare = 0.25;
constexpr double kMostGrowth = 1024;
constexpr int kMostSizingTrials = 10;
constexpr std::size_t kSizingRounds = 2;

constexpr std::size_t kRoundsPerTrial = 9;
constexpr std::size_t kMostRounds = 22 * kRoundsPerTrial;
static_assert(kRoundsPerTrial >= kFewestSamples);
constexpr double kTight = 0.02;

struct Reading {
  double launch_seconds = 0;
  double work_seconds = 0;  // less the launch that had none of the work
  double work = 0;
};

// Keeps the JSON short; no clock is this good.
double five_digits(double figure) {
  const double scale = std::pow(10, 4 - std::floor(std::log10(figure)));
  return std::round(figure * scale) / scale;
}

Estimate rounded_estimate(const std::vector<double>& samples) {
  const Estimate exact = estimate_median(samples);
  return {five_digits(exact.median), five_digits(exact.low), five_digits(exact.high)};
}

class Sampler {
 public:
  Sampler(const Design& design, const BenchSetup& setup, const Sampling& sampling)
      : design_(design),
        setup_(setup),
        sampling_(sampling),
        result_{design.id, design.title, design.unit},
        efforts_(design.contenders.size(), 1),
        entrants_(design.contenders.size()) {
    std::iota(entrants_.begin(), entrants_.end(), 0);
  }

  Experiment run() && {
    if (entrants_.empty()) {
      result_.reason = "the device has too little memory of the kinds compared";
    } else if (!size_launches() || !sample()) {
      result_.measurements.clear();
    }
    return std::move(result_);
  }

 private:
  using Readings = std::vector<std::vector<Reading>>;  // by entrant, then by round

  static double seconds_of(const LaunchTime& time) {
    // A clock too coarse to see the launch must not make it look free.
    return time.device_seconds > 0.0 ? *time.device_seconds : std::max(time.wall_seconds, 1e-9);
  }

  static Reading reading_of(const Timing& timing, const Outcome& outcome) {
    const double whole = seconds_of(outcome.times.at(timing.launch));
    const double less = timing.less ? seconds_of(outcome.times.at(*timing.less)) : 0;
    // Noise can turn the difference round. The median needs only to know that it was small.
    return {whole, std::max(whole - less, whole / 100), timing.work};
  }

  // A new order for each round, so that no variant always runs in another's wake.
  std::vector<std::size_t> shuffled_entrants() {
    std::vector<std::size_t> order(entrants_.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t left = order.size(); left > 1; --left) {
      std::swap(order[left - 1], order[(pattern(setup_.seed, draws_++) >> 8U) % left]);
    }
    return order;
  }

  std::optional<Readings> run_rounds(std::size_t rounds) {
    TrialBuilder builder(setup_.device, design_.program);
    std::vector<std::pair<std::size_t, Timing>> timings;
    for (std::size_t round = 0; round < rounds; ++round) {
      for (const std::size_t entrant : shuffled_entrants()) {
        const std::size_t index = entrants_[entrant];
        timings.emplace_back(entrant, design_.contenders[index].add(builder, efforts_[index]));
      }
    }
    Trial trial = std::move(builder).finish();
    trial.profile = sampling_.clock == BenchClock::device;
    const Outcome outcome = sampling_.run(trial);
    if (!outcome.passed()) {
      result_.reason = describe(outcome);
      result_.failure = outcome.failure;
      return std::nullopt;
    }
    Readings readings(entrants_.size());
    for (const auto& [entrant, timing] : timings) {
      readings[entrant].push_back(reading_of(timing, outcome));
    }
    return readings;
  }

  static Reading quickest(const std::vector<Reading>& readings) {
    return std::ranges::min(readings, {}, &Reading::launch_seconds);
  }

  // From the least effort, which is nearly all overhead.
  double aim_from(const Readings& readings) const {
    double overhead = kLongestAim;
    for (const auto& rounds : readings) {
      overhead = std::min(overhead, quickest(rounds).launch_seconds);
    }
    const double least = sampling_.launch_seconds * (design_.one_item ? kOneItemShare : 1);
    return std::min(std::max(least, overhead * kOverheadsPerLaunch), kLongestAim);
  }

  // Ends the curves before the sizes whose set-up alone leaves a launch no time for the work.
  void drop_unwieldy_sizes(const Readings& readings) {
    std::size_t kept = efforts_.size();
    const auto size_of = [&](std::size_t index) { return design_.contenders[index].size; };
    while (design_.one_item && size_of(kept - 1) > size_of(0) &&
           quickest(readings[kept - 1]).launch_seconds > kLongestLaunch / 3) {
      const auto dropped = size_of(kept - 1);
      while (size_of(kept - 1) == dropped) --kept;
    }
    efforts_.resize(kept);
    entrants_.resize(kept);
  }

  // Grows each effort from 1, never by more than the last launch showed to be safe.
  bool size_launches() {
    double parameters = 0;
    bool settled = false;
    for (int trial = 0; trial < kMostSizingTrials && !settled; ++trial) {
      const std::optional<Readings> readings = run_rounds(kSizingRounds);
      if (!readings) return false;
      if (trial == 0) {
        parameters = aim_from(*readings);
        drop_unwieldy_sizes(*readings);
      }
      settled = true;
      for (std::size_t i = 0; i < efforts_.size(); ++i) {
        const Reading reading = quickest((*readings)[i]);
        // The work must also outweigh what is taken off it, or the noise of that would drown it.
        const double wanted =
            std::max(parameters, 2 * (reading.launch_seconds - reading.work_seconds));
        const double growth = std::min(
            {kMostGrowth, wanted / reading.work_seconds, kLongestLaunch / reading.launch_seconds});
        const double effort = std::clamp<double>(std::round(efforts_[i] * growth), 1,
                                                 design_.contenders[i].most_effort);
        if (effort > 2.0 * efforts_[i]) settled = false;
        efforts_[i] = static_cast<std::uint32_t>(effort);
      }
    }
    return true;
  }

  // Each baseline runs twice a round, and the second run is the control.
  void enter_controls() {
    for (const Contender& contender : std::span(design_.contenders).first(efforts_.size())) {
      if (contender.baseline && controls_.emplace(*contender.baseline, entrants_.size()).second) {
        entrants_.push_back(*contender.baseline);
      }
    }
    costs_.resize(entrants_.size());
  }

  bool sample() {
    enter_controls();
    const auto start = Clock::now();
    do {
      const std::optional<Readings> readings = run_rounds(1 + kRoundsPerTrial);
      if (!readings) return false;
      for (std::size_t entrant = 0; entrant < entrants_.size(); ++entrant) {
        for (std::size_t round = 1; round <= kRoundsPerTrial; ++round) {  // the first warms up
          const Reading& reading = (*readings)[entrant][round];
          costs_[entrant].push_back(reading.work_seconds * 1e9 / reading.work);
        }
      }
      summarise();
    } while (!is_tight() && costs_[0].size() < kMostRounds &&
             seconds_since(start) < sampling_.seconds);
    return true;
  }

  Estimate speedup(std::size_t entrant, std::size_t baseline) const {
    std::vector<double> ratios(costs_[entrant].size());
    std::transform(costs_[baseline].begin(), costs_[baseline].end(), costs_[entrant].begin(),
                   ratios.begin(), std::divides());
    return rounded_estimate(ratios);
  }

  Contrast contrast(std::size_t entrant, std::size_t baseline) const {
    const Contender& rival = design_.contenders[baseline];
    Contrast contrast{rival.name, rival.size, speedup(entrant, baseline),
                      speedup(controls_.at(baseline), baseline)};
    contrast.difference = judge_difference(contrast.speedup, contrast.control);
    return contrast;
  }

  void summarise() {
    result_.measurements.clear();
    for (std::size_t i = 0; i < efforts_.size(); ++i) {
      const Contender& contender = design_.contenders[i];
      Measurement measurement{contender.name, contender.size};
      for (const double cost : costs_[i]) {
        measurement.samples.push_back(five_digits(is_cost(result_) ? cost : 1 / cost));
      }
      measurement.value = rounded_estimate(measurement.samples);
      if (contender.baseline) measurement.comparison = contrast(i, *contender.baseline);
      result_.measurements.push_back(std::move(measurement));
    }
    result_.steps = find_steps(result_, design_.contenders[0].name);
  }

  bool is_tight() const {
    return std::ranges::all_of(result_.measurements, [](const Measurement& each) {
      return uncertainty(each.value) <= kTight;
    });
  }

  const Design& design_;
  const BenchSetup& setup_;
  const Sampling& sampling_;
  Experiment result_;
  std::vector<std::uint32_t> efforts_;           // by contender, for those that take part
  std::vector<std::size_t> entrants_;            // the contenders of a round, then the controls
  std::map<std::size_t, std::size_t> controls_;  // each baseline's second entrant
  std::vector<std::vector<double>> costs_;       // ns for a unit of work, by entrant and round
  std::uint64_t draws_ = 0;
};

}  // namespace

Experiment run_experiment(const Design& design, const BenchSetup& setup, const Sampling& sampling) {
  return Sampler(design, setup, sampling).run();
}

}  // namespace clprobe
