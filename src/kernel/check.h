#pragma once

#include <optional>

#include "clprobe/report.h"
#include "kernel/result.h"
#include "kernel/source.h"

namespace clprobe {

struct KernelRun {
  Report report;  // the inventory
  KernelCheck check;
};

// Builds the source on each selected device, in a worker of its own, and never runs it. `audit`
// is a saved report whose limits replace the reported ones.
KernelRun check_kernels(const KernelSource& source, const std::optional<Report>& audit,
                        const RunOptions& options);

}  // namespace clprobe
