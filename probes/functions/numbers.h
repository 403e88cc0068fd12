#pragma once

// OpenCL C's scalar types on the host, and what a result of one of them may be.

#include <cstdint>
#include <limits>

#include "clprobe/trial.h"

namespace clprobe {

// Holds every value of every type, and eleven bits more than a double for the references.
using Real = long double;
static_assert(std::numeric_limits<Real>::digits >= 64, "the references need a 64-bit long double");

inline constexpr Real kInfinity = std::numeric_limits<Real>::infinity();
inline constexpr Real kNotANumber = std::numeric_limits<Real>::quiet_NaN();

int bits_of(Element type);
// The ends of an integer type's range, or of a floating type's finite values.
Real lowest_of(Element type);
Real highest_of(Element type);
Element signed_of(Element type);    // the signed integer type of the same size
Element unsigned_of(Element type);  // and the unsigned one

// These three are for floating types.
int precision_of(Element type);
Real smallest_normal(Element type);
Real ulp_at(Real value, Element type);

enum class Rounding { nearest, zero, up, down };

Real rounded_to_whole(Real value, Rounding mode);
// To a floating type, with denormals and overflow as in IEEE 754.
Real rounded_to(Element type, Real value, Rounding mode = Rounding::nearest);

// One call of a built-in function, and what the device may do differently in it.
struct Operands {
  Real a = 0, b = 0, c = 0;
  Element type = Element::f32;  // of `a`
  Element result = Element::f32;
  bool is_vector = false;
  bool flushes = false;  // denormals to zero
  bool is_embedded = false;
};

// The results that the specification allows. -0 counts as less than +0, and a NaN is any NaN.
struct Allowed {
  Real low = 0;
  Real high = 0;
};

inline constexpr Allowed kAnyNumber{-kInfinity, kInfinity};
inline constexpr Allowed kEitherZero{-0.0L, 0.0L};

inline Allowed exactly(Real value) { return {value, value}; }
Allowed correctly_rounded(Real exact, const Operands& call, Rounding mode = Rounding::nearest);
// Every value of the result's type within `error` of `exact`.
Allowed within(Real exact, Real error, const Operands& call);
Allowed within_ulps(Real exact, Real ulps, const Operands& call);

}  // namespace clprobe
