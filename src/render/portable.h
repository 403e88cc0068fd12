#pragma once

#include <string>

#include "clprobe/report.h"
#include "render/terminal.h"

namespace clprobe {

// The limits that are safe on all of the report's devices and which device sets each, followed by
// an empty line. Empty for fewer than two devices.
std::string render_portable_limits(const Report& report, const Style& style);

}  // namespace clprobe
