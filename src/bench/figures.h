#pragma once

// Finding an experiment's figures, and putting them in words. A saved report may hold any number.

#include <string>
#include <string_view>
#include <vector>

#include "clprobe/benchmark.h"

namespace clprobe {

// Whether less is better.
bool is_cost(const Experiment& experiment);

// The measurements of one variant, by growing size.
std::vector<const Measurement*> curve_of(const Experiment& experiment, std::string_view variant);

// Three significant digits, or whole numbers from 1,000 up: "0.512", "14.7", "4,445".
std::string figure_text(double figure);

// Against its baseline: "1.36x faster", "5.02x slower", "no measurable difference" or, where the
// timings were too noisy for those, "0.80 to 1.40 times the speed". The factor is the ratio of the
// two medians, so that a reader can check it against the table. `than` follows "faster" or
// "slower".
std::string difference_text(const Experiment& experiment, const Measurement& measurement,
                            const std::string& than = "");

}  // namespace clprobe
