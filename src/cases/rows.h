#pragma once

#include "cases/case.h"

namespace clprobe {

// Gives the case the kernel, the arguments and the needs that its `row:` line stands for:
// "ID; float a = 1 2, float b = 3 4; a + b; float 4 6".
void expand_row(const HeaderLine& line, Case& row);

}  // namespace clprobe
