#pragma once

// From the builds of one file to its problems.

#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "fit/fit.h"
#include "kernel/build.h"
#include "kernel/source.h"

namespace clprobe {

// Both add the file's devices, diagnostics and problems to `check`. There is a build for each of
// `builders`.

void judge_builds(const KernelSource& source, const std::vector<Build>& builds,
                  const std::vector<KnownDevice>& builders, KernelCheck& check);

// The builds only lend their figures to `others`.
void judge_for_others(const KernelSource& source, std::vector<Build> builds,
                      const std::vector<KnownDevice>& builders,
                      const std::vector<KnownDevice>& others, KernelCheck& check);

// Why a file does not build, or a kernel cannot be created. `needs` has those of the file and of
// each kernel, among which a cause is looked for.
std::vector<KernelFinding> build_problems(const DeviceKernels& device,
                                          const std::vector<Diagnostic>& diagnostics,
                                          const std::vector<Needs>& needs,
                                          const KnownDevice& known);

// The extension that the device lacks and that a failed build's diagnostics are about; empty for
// none.
std::string missing_extension(const std::vector<Diagnostic>& said, const Properties& device);

}  // namespace clprobe
