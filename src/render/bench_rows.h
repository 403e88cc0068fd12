#pragma once

// What the renderers of benchmarks share. Texts are foreign, since a report may come from a file.

#include <cstdint>
#include <string>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

bool has_benchmarks(const Report& report);

// An experiment's points by size and by variant. It is empty for an experiment drawn as bars.
struct CurveGrid {
  std::vector<std::string> variants;
  std::vector<std::uint64_t> sizes;
  std::vector<std::vector<const Measurement*>> rows;  // by size; null where a variant has no point
  double least = 0;                                   // of the medians, and above zero
  double most = 0;
};
CurveGrid curve_grid(const Experiment& experiment);

bool is_step(const Experiment& experiment, std::uint64_t size);

// The top of the highest interval, and above zero.
double bar_scale(const Experiment& experiment);

// Where `figure` lies between two ends, from 0 to 1 whatever the numbers.
double share_between(double figure, double from, double to);

// "Latency of a load (ns)".
std::string experiment_heading(const Experiment& experiment);
// "timed by the device's clock, in 2.1 s".
std::string clock_remark(const Benchmark& benchmark);
// "14.6 to 14.8".
std::string interval_text(const Estimate& estimate);
// "global, 16 KiB".
std::string variant_label(const Measurement& measurement);
// "1.36x faster than global"; empty for a baseline.
std::string contrast_text(const Measurement& measurement);
// How many rounds were timed, how wide the intervals are and how far the controls strayed.
std::string method_remark(const Experiment& experiment);

}  // namespace clprobe
