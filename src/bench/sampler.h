#pragma once

#include <functional>

#include "clprobe/benchmark.h"
#include "clprobe/outcome.h"
#include "timing/design.h"

namespace clprobe {

struct Sampling {
  std::function<Outcome(const Trial&)> run;
  BenchClock clock = BenchClock::host;
  double launch_seconds = 0;  // the time to aim for, where launching is cheap
  double seconds = 0;         // sampling ends here even if an interval is still wide
};

// Sizes each variant's launch, then times all of them in shuffled rounds until every interval is
// tight. The first trial that does not pass ends the experiment, with no measurements.
Experiment run_experiment(const Design& design, const BenchSetup& setup, const Sampling& sampling);

}  // namespace clprobe
