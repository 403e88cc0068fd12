#pragma once

#include <string>

#include "clprobe/benchmark.h"

namespace clprobe {

// Inline SVG of an experiment that has measurements: curves on logarithmic axes, or bars. Either
// way each figure shows its interval. src/render/bench.css styles it.
std::string bench_chart(const Experiment& experiment);

}  // namespace clprobe
