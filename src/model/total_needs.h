#pragma once

#include "clprobe/watch.h"

namespace clprobe {

// Keeps the larger of each amount.
void merge_needs(Needs& needs, const Needs& more);

// The most that any kernel needs of each thing, with all that the program needs.
Needs total_needs(const Watch& watch);

// Whether it may need more extensions than those.
bool has_unknown_extensions(const Watch& watch);

}  // namespace clprobe
