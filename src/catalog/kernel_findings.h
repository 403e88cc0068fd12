#pragma once

#include <span>

#include "catalog/findings.h"

namespace clprobe {

// What `clprobe kernel` finds in the user's source.
std::span<const FindingInfo> kernel_finding_infos();

}  // namespace clprobe
