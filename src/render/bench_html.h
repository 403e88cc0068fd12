#pragma once

#include <string>

#include "clprobe/report.h"

namespace clprobe {

// The content of the page's section "benchmarks"; empty if the report has none.
std::string html_benchmarks(const Report& report);

}  // namespace clprobe
