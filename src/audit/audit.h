#pragma once

#include "clprobe/options.h"
#include "clprobe/report.h"

namespace clprobe {

// Both return the devices that `options.devices` selects, with the rules applied. After Ctrl-C
// they return what is known, marked incomplete.

// Properties only. Creates no context unless `image_formats` is set, and never runs a kernel.
Report take_inventory(const RunOptions& options, bool image_formats);

// The inventory, and the probes that the options select.
Report run_audit(const RunOptions& options);

// The last step of both: notes an interruption and applies the rules.
Report finish_report(Report report);

}  // namespace clprobe
