#pragma once

#include "render/overview.h"

namespace clprobe {

// Platforms and devices one after another. As an appendix, each is folded and has CL names in place
// of labels.
doc::Blocks property_listing(const Report& report, bool as_appendix);

doc::Blocks properties_side_by_side(const Report& report);

}  // namespace clprobe
