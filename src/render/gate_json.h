#pragma once

// The JSON of `check` and `diff`, as docs/gate.md and docs/diff.md describe it.

#include <string>

#include "clprobe/gate.h"
#include "clprobe/record.h"
#include "compare/diff.h"
#include "compare/fleet.h"

namespace clprobe {

// Whole documents, ending in a newline.
std::string diff_json(const ReportDiff& diff);
std::string fleet_json(const Fleet& fleet);

}  // namespace clprobe
