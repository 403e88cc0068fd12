#pragma once

#include "compare/diff.h"
#include "compare/fleet.h"
#include "compare/side_by_side.h"
#include "render/views.h"

namespace clprobe {

// Losses, then gains, then the rest.
doc::Document diff_view(const ReportDiff& diff, Detail detail);

doc::Document fleet_view(const Fleet& fleet, Detail detail);

// Briefly, the differences that break no program are only counted.
doc::Document devices_view(const DeviceComparison& comparison, Detail detail);

}  // namespace clprobe
