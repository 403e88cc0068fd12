#pragma once

// The maths functions of OpenCL C that C lacks or defines otherwise.

#include "functions/numbers.h"

namespace clprobe::reference {

Real sinpi(Real x);
Real cospi(Real x);
Real powr(Real x, Real y);
Real rootn(Real x, Real n);
Real fract(Real x, Element type);
Real nextafter(Real x, Real toward, Element type);
// The seven low bits of the quotient, with its sign.
Real remquo_bits(Real x, Real y);
// Rounded to odd, so that a second rounding to a double gives what a single one would.
Real fma(Real a, Real b, Real c);

// How far the host's sin, cos and tan may be off in their argument. Some C libraries reduce it with
// the processor's short pi.
Real reduction_error(Real x);

}  // namespace clprobe::reference
