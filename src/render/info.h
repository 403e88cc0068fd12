#pragma once

#include <string>

#include "clprobe/report.h"
#include "render/terminal.h"

namespace clprobe {

// The inventory for people: the host, every property in its group, the limits that are safe on all
// devices, and then the findings.
std::string render_info(const Report& report, const Style& style);

// Whether -d narrowed the report, so that a platform without devices is of no interest.
bool is_narrowed(const Report& report);

}  // namespace clprobe
