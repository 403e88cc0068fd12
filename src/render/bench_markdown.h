#pragma once

#include <string>

#include "clprobe/report.h"

namespace clprobe {

// The conclusions, then the figures folded away; empty if the device has no benchmarks. Issue
// trackers strip SVG, so curves are tables here.
std::string markdown_benchmarks(const Device& device);

}  // namespace clprobe
