#pragma once

#include <string>
#include <vector>

#include "clprobe/kernel.h"
#include "kernel/source.h"

namespace clprobe {

// The errors and warnings of a build log that name a place, in the user's own file names and lines.
std::vector<Diagnostic> read_build_log(const std::string& log, const KernelSource& source);

// Those of every device, each once, errors first.
std::vector<Diagnostic> shared_diagnostics(const std::vector<DeviceKernels>& devices,
                                           const KernelSource& source);

// The errors that name a place, of the device's build of its file.
std::vector<Diagnostic> placed_errors(const std::vector<Diagnostic>& diagnostics,
                                      const DeviceKernels& device);

}  // namespace clprobe
