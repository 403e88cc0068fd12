#pragma once

#include <string>

#include "clprobe/report.h"
#include "render/terminal.h"

namespace clprobe {

// The audit's terminal report: a table for each device, then the findings.
std::string render_table(const Report& report, const Style& style);

}  // namespace clprobe
