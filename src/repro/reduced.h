#pragma once

#include "repro/fault.h"

namespace clprobe {

// For a fault of a generated kernel, the same fault with that kernel reduced. That takes the
// report's device and driver, on this machine; without them the fault only gains a remark.
// Any other fault is returned as it is.
Fault with_reduced_kernel(Fault fault);

}  // namespace clprobe
