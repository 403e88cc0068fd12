#pragma once

// A recorded launch that a driver gets wrong. `replay` finds it, and `repro` prints it.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "clprobe/trial.h"
#include "worker/protocol.h"

namespace clprobe {

// What the witnesses left in one element.
struct WitnessedValue {
  std::size_t memory = 0;
  std::uint64_t offset = 0;  // in bytes
  Element type = Element::u8;
  std::uint64_t bits = 0;
  double tolerance = 0;
};

struct WrongLaunch {
  LaunchRequest request;
  SavedDevice device;
  std::vector<WitnessedValue> expected;  // some of those that it gets wrong; none if it dies
};

}  // namespace clprobe
