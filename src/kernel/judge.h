#pragma once

// From the builds of one file to its problems.

#include <vector>

#include "clprobe/kernel.h"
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

}  // namespace clprobe
