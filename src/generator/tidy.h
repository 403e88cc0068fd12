#pragma once

// What keeps a kernel whole, and short, after a part of it was taken out or changed.

#include "generator/tree.h"

namespace clprobe::tree {

// Makes it compile again: a variable that lost its declaration reads as a constant, and a statement
// that cannot do without it goes, as does a jump that lost its loop.
void mend_names(RandomKernel& kernel);

// Makes a private variable a plain uint, or a local array one of uints, with conversions around its
// uses. False, and the kernel is of no more use, if the variable's address is taken.
bool make_plain(RandomKernel& kernel, std::size_t variable);

// Takes out what no output depends on, apart from barriers and jumps.
void remove_dead_code(RandomKernel& kernel);

}  // namespace clprobe::tree
