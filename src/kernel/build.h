#pragma once

#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "clprobe/report.h"
#include "fit/inquiry.h"
#include "kernel/source.h"
#include "system/progress.h"

namespace clprobe {

inline constexpr const char* kTrivialKernel =
    "__kernel void control(__global uint *out) { *out = 1; }";

// What one compiler makes of one file.
struct Build {
  DeviceKernels device;               // with only the figures that the compiler itself gives
  std::vector<KernelUsage> declared;  // what the source's declarations give, built or not
  Needs program;                      // of the file as a whole
};

struct BuildSettings {
  bool is_offline = false;  // its figures need no calibration
  bool wants_uses = false;  // `Build::program` will be judged by what it uses
  bool for_others = false;  // on devices with other extensions
};

// A build of each source. Nothing is launched.
std::vector<Build> build_sources(const std::vector<KernelSource>& sources, const Device& device,
                                 const Compile& compile, BuildSettings settings,
                                 ProgressLine& progress);

}  // namespace clprobe
