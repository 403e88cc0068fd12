#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compare/diff.h"
#include "render/terminal.h"

namespace clprobe {

// Losses, then gains, then the rest, each by device.
std::string render_diff(const ReportDiff& diff, const Style& style);

// A marked line for each change, the worst first; what was not compared is only listed.
std::string render_changes(const std::vector<Change>& changes, std::string_view was,
                           const Style& style);

}  // namespace clprobe
