#pragma once

// The arguments that a built-in function is tried with.

#include <cstdint>
#include <vector>

#include "functions/builtin.h"

namespace clprobe {

// Seeded ordinary values, then the edges of each type in every combination, then seeded values of
// any size. `blank` has all but the values. None is a call whose result is left open.
std::vector<Operands> samples_of(const Builtin& builtin, const Operands& blank, std::uint32_t seed);

// The few that are written into the source, for the compiler to fold.
std::vector<Operands> constants_of(const Builtin& builtin, const Operands& blank);

}  // namespace clprobe
