#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clprobe/options.h"
#include "clprobe/report.h"
#include "kernel/source.h"

namespace clprobe {

struct KernelJob {
  std::vector<KernelSource> sources;  // each is a program of its own
  std::string options;                // as the report is to show them
  std::optional<Report> audit;        // what it found replaces what devices report
  std::optional<Report> others;       // the devices to judge, in place of those that build
  std::vector<std::string> targets;   // to build for offline, in place of the live devices
  std::string compiler;               // for those; empty to look for one
  RunOptions run;                     // its `devices` choose among those that are judged
};

// Builds each source with each compiler, and never runs it. The result is the report of the devices
// that were judged, with `kernel` set.
Report check_kernels(const KernelJob& job);

}  // namespace clprobe
