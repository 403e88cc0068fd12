#pragma once

#include "render/overview.h"

namespace clprobe {

// Platforms and devices one after another, in the words of the property table.
doc::Blocks property_listing(const Report& report);

// The same under their CL names: side by side where there is room, and otherwise a fold for each
// device. A twin of an earlier device then has only the rows that differ.
doc::Blocks property_folds(const Report& report, Detail detail);

}  // namespace clprobe
