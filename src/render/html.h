#pragma once

#include <string>

#include "clprobe/report.h"

namespace clprobe {

// One page that loads nothing else.
std::string render_html(const Report& report);

}  // namespace clprobe
