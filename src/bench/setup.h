#pragma once

#include "audit/lane.h"
#include "timing/design.h"

namespace clprobe {

// Whether the memory budget and the allocation limit allow even the smallest BenchSetup.
bool has_room_to_bench(const Target& target);

// Fills growing buffers, to find how large a one the device can prepare anew for every trial.
BenchSetup make_bench_setup(Lane& lane, bool long_loops);

}  // namespace clprobe
