#pragma once

#include <vector>

#include "clprobe/kernel.h"
#include "render/views.h"

namespace clprobe {

// A brief view shows only the first few of each kind.
doc::Block problems_block(const std::vector<KernelFinding>& problems, Detail detail = Detail::full,
                          bool name_files = false);

}  // namespace clprobe
