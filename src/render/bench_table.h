#pragma once

#include <string>

#include "render/terminal.h"

namespace clprobe {

// Each device's curves and bars, and under them what they mean.
std::string render_bench_table(const Report& report, const Style& style);

}  // namespace clprobe
