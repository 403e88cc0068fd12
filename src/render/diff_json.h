#pragma once

// The JSON of `diff`, as docs/diff.md describes it.

#include <string>

#include "compare/diff.h"
#include "compare/fleet.h"
#include "compare/side_by_side.h"

namespace clprobe {

// Whole documents, ending in a newline.
std::string diff_json(const ReportDiff& diff);
std::string fleet_json(const Fleet& fleet);
std::string devices_json(const DeviceComparison& comparison);

}  // namespace clprobe
