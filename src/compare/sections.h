#pragma once

#include "compare/diff.h"

namespace clprobe {

// Adds what `kernel`, `watch` and `check` recorded in the two reports. A kernel's new warning or
// error is a loss, and so is a watched program's failure. The gate's verdict is only mentioned,
// since it also depends on a policy and a baseline.
void diff_sections(const Report& before, const Report& after, ReportDiff& diff);

}  // namespace clprobe
