#pragma once

#include "clprobe/kernel.h"
#include "fit/fit.h"

namespace clprobe {

// Of each work-item of a small kernel's largest group. Only an audit gives it.
Ceiling private_ceiling_in_group(const KnownDevice& known);

Ceilings ceilings_of(const KnownDevice& known);

}  // namespace clprobe
