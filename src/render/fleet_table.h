#pragma once

#include <string>

#include "compare/fleet.h"
#include "render/terminal.h"

namespace clprobe {

// The groups with their outliers, the limits that are safe everywhere, and the machines in trouble.
std::string render_fleet(const Fleet& fleet, const Style& style);

}  // namespace clprobe
