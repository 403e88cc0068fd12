#pragma once

// An experiment as data: a program, and variants that each add one timed launch to a trial. As with
// a probe, nothing here calls OpenCL or reads a clock.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/properties.h"
#include "clprobe/trial.h"
#include "model/units.h"

namespace clprobe {

class TrialBuilder;

// What a design must fit.
struct BenchSetup {
  const Properties& device;
  std::uint32_t seed = 0;
  bool long_loops = false;  // a work-item may loop more than 65,535 times
  // Powers of two: the largest buffer that the budget and the device's speed allow, and how much of
  // it one launch may fill.
  std::uint64_t largest_buffer = 0;
  std::uint64_t piece = 0;
};

// Which of a trial's launches to time, by their index in Outcome::times.
struct Timing {
  std::size_t launch = 0;
  std::optional<std::size_t> less;  // a launch with the same set-up and none of the work
  double work = 0;                  // loads, bytes or operations
};

struct Contender {
  std::string name;
  std::optional<std::uint64_t> size;
  std::optional<std::size_t> baseline;  // the index of the contender to compare it with
  std::uint32_t most_effort = 1;
  // Adds the launch, its set-up and the check of its result. The time grows with `effort`.
  std::function<Timing(TrialBuilder&, std::uint32_t effort)> add;
};

struct Design {
  std::string id;
  std::string title;
  std::string unit;  // "ns" for each unit of work, or a name for 10^9 units of work a second
  Program program;
  std::vector<Contender> contenders;  // none if the device has no room for the experiment
  bool one_item = false;              // its launches need no time to spread over the device
};

// A program-scope table is timed in programs of its own: a driver may move it out of constant
// hardware once any kernel of the program takes a constant argument.
Design latency_design(const BenchSetup& setup);
Design table_latency_design(const BenchSetup& setup);
Design shared_reads_design(const BenchSetup& setup);
Design table_reads_design(const BenchSetup& setup);
Design streaming_design(const BenchSetup& setup);
Design private_array_design(const BenchSetup& setup);
Design calls_design(const BenchSetup& setup);
Design arithmetic_design(const BenchSetup& setup);
Design loads_design(const BenchSetup& setup);

// Fills a buffer of `bytes` a few times, a launch each, to learn how large a BenchSetup's buffers
// may be.
Trial filling_trial(const Properties& device, std::uint64_t bytes);

}  // namespace clprobe
