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

// Those of the device's build of its file.
std::vector<Diagnostic> said_by(const std::vector<Diagnostic>& diagnostics,
                                const DeviceKernels& device);

bool has_error(const std::vector<Diagnostic>& diagnostics);

// An error, or an unknown function, of which an older Clang only warns before the link fails.
bool may_fail_build(const Diagnostic& diagnostic);

}  // namespace clprobe
