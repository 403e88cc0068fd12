#pragma once

#include <cstdint>
#include <string>

#include "clprobe/options.h"
#include "clprobe/report.h"

namespace clprobe {

// A seed names this many.
inline constexpr std::uint64_t kMostFuzzedKernels = 0xffffffff;

struct FuzzTerms {
  double seconds = 60;                         // for all devices together
  std::uint64_t kernels = kMostFuzzedKernels;  // on each device
  std::uint64_t batch = 16;                    // kernels in one program
  std::string folder;                          // for the probe files; empty to keep none
};

// Runs generated kernels on the selected devices, and reduces those that fail. The report has a
// `fuzz` section. After Ctrl-C it holds what was found so far.
Report run_fuzz(const RunOptions& options, const FuzzTerms& terms);

}  // namespace clprobe
