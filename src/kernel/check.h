#pragma once

#include <optional>

#include "clprobe/kernel.h"
#include "clprobe/report.h"
#include "kernel/source.h"

namespace clprobe {

// Builds the source on each selected device, in a worker of its own, and never runs it. `audit`
// is a saved report whose limits replace the reported ones. The result is the inventory, with
// `kernel` set.
Report check_kernels(const KernelSource& source, const std::optional<Report>& audit,
                     const RunOptions& options);

}  // namespace clprobe
