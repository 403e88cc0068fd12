#pragma once

// What each implementation made of one launch, and how that is put in a report.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "audit/wrong_launch.h"
#include "clprobe/replay.h"
#include "replay/runner.h"

namespace clprobe {

struct Testimony {
  const Implementation* from;
  std::string name;
  LaunchResult result;
  Runner* runner = nullptr;  // null for the recording, for Oclgrind and for an unoptimised build
  bool is_recorded = false;
};

using Testimonies = std::vector<const Testimony*>;

std::size_t families_in(const Testimonies& testimonies);

// The recording is named apart only where its own driver is not among them.
std::vector<std::string> names_in(const Testimonies& testimonies);

// What each of them has at that place, in their order. Those without outputs are passed over.
ResultDifference difference_at(const LaunchFacts& facts, const Place& place, Testimonies all);

// Some of those places, with the values that a reproducer should expect there.
std::vector<WitnessedValue> witnessed_values(const Leeway& leeway, const std::vector<Place>& places,
                                             const MemoryFiles& right, const MemoryFiles& wrong);

// With its argument's name. `outputs` of the launch show which read-only argument it wrote to.
KernelDefect with_argument(KernelDefect defect, const LaunchFacts& facts,
                           const std::optional<MemoryFiles>& outputs);

}  // namespace clprobe
