#pragma once

// Why a file does not build, or a kernel cannot be created.

#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "fit/fit.h"

namespace clprobe {

// `needs` has those of the file and of each kernel, among which a cause is looked for.
std::vector<KernelFinding> build_problems(const DeviceKernels& device,
                                          const std::vector<Diagnostic>& diagnostics,
                                          const std::vector<Needs>& needs,
                                          const KnownDevice& known);

// The extension that the device lacks and that a failed build's diagnostics are about; empty for
// none.
std::string missing_extension(const std::vector<Diagnostic>& said, const Properties& device);

}  // namespace clprobe
