#pragma once

#include "clprobe/kernel.h"
#include "render/views.h"

namespace clprobe {

// Each kernel's use of each limit. A brief view of many kernels has only the largest of each file.
doc::Blocks kernel_figures(const KernelCheck& check, Detail detail);

}  // namespace clprobe
