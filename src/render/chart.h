#pragma once

#include <string>

#include "render/document.h"

namespace clprobe {

// Inline SVG and its legend.
std::string chart_markup(const doc::Chart& chart);

// Where `figure` lies between two ends, from 0 to 1 whatever the numbers.
double share_of(double figure, double from, double to);

}  // namespace clprobe
