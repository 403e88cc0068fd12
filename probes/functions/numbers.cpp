#include "functions/numbers.h"

#include <algorithm>
#include <cmath>

#include "model/elements.h"

namespace clprobe {
namespace {

int highest_exponent(Element type) {
  return type == Element::f16 ? 15 : type == Element::f32 ? 127 : 1023;
}

Element integer_of(std::size_t bytes, bool is_signed) {
  using enum Element;
  for (const Element type : {i8, u8, i16, u16, i32, u32, i64}) {
    if (element_bytes(type) == bytes && is_signed_integer(type) == is_signed) return type;
  }
  return u64;
}

// A device that flushes may give a zero of either sign for what is denormal before rounding.
Allowed with_flushing(Allowed allowed, Real nearest_to_zero, const Operands& call) {
  if (call.flushes && nearest_to_zero < smallest_normal(call.result)) {
    if (allowed.low >= 0) allowed.low = kEitherZero.low;
    if (allowed.high <= 0) allowed.high = kEitherZero.high;
  }
  return allowed;
}

}  // namespace

int bits_of(Element type) { return 8 * static_cast<int>(element_bytes(type)); }

Real lowest_of(Element type) {
  if (is_floating(type)) return -highest_of(type);
  return is_signed_integer(type) ? -highest_of(type) - 1 : 0;
}

Real highest_of(Element type) {
  if (is_floating(type))
    return std::ldexp(2 - std::ldexp(1.0L, 1 - precision_of(type)), highest_exponent(type));
  return static_cast<Real>(all_ones(type) >> (is_signed_integer(type) ? 1U : 0U));
}

Element signed_of(Element type) { return integer_of(element_bytes(type), true); }
Element unsigned_of(Element type) { return integer_of(element_bytes(type), false); }

int precision_of(Element type) {
  return type == Element::f16 ? 11 : type == Element::f32 ? 24 : 53;
}

Real smallest_normal(Element type) { return std::ldexp(1.0L, 1 - highest_exponent(type)); }

Real ulp_at(Real value, Element type) {
  const Real size = std::clamp(std::fabs(value), smallest_normal(type), highest_of(type));
  return std::ldexp(1.0L, std::ilogb(size) + 1 - precision_of(type));
}

Real rounded_to_whole(Real value, Rounding mode) {
  if (mode == Rounding::nearest) return std::rint(value);
  if (mode == Rounding::zero) return std::trunc(value);
  return mode == Rounding::up ? std::ceil(value) : std::floor(value);
}

Real rounded_to(Element type, Real value, Rounding mode) {
  if (!std::isfinite(value)) return value;
  const Real ulp = ulp_at(value, type);
  const Real result = rounded_to_whole(value / ulp, mode) * ulp;
  if (std::fabs(result) <= highest_of(type)) return result;
  const bool goes_inward =
      mode == Rounding::zero || mode == (value > 0 ? Rounding::down : Rounding::up);
  return std::copysign(goes_inward ? highest_of(type) : kInfinity, value);
}

Allowed correctly_rounded(Real exact, const Operands& call, Rounding mode) {
  const Allowed allowed = exactly(rounded_to(call.result, exact, mode));
  return exact == 0 ? allowed : with_flushing(allowed, std::fabs(exact), call);
}

Allowed within(Real exact, Real error, const Operands& call) {
  if (!std::isfinite(exact)) return exactly(exact);
  // An infinity will do where the number after the largest one would.
  const Real past_largest = highest_of(call.result) + ulp_at(kInfinity, call.result);
  const Real nearest = rounded_to(call.result, exact);
  const auto end = [&](Real bound, Rounding inward) {
    return std::fabs(bound) >= past_largest ? std::copysign(kInfinity, bound)
                                            : rounded_to(call.result, bound, inward);
  };
  Allowed allowed{std::min(nearest, end(exact - error, Rounding::up)),
                  std::max(nearest, end(exact + error, Rounding::down))};
  if (allowed.low == 0) allowed.low = kEitherZero.low;
  if (allowed.high == 0) allowed.high = kEitherZero.high;
  return with_flushing(allowed, std::fabs(exact) - error, call);
}

Allowed within_ulps(Real exact, Real ulps, const Operands& call) {
  constexpr Real kErrorOfReference = 1.02L;
  if (std::isnan(exact)) return exactly(exact);
  return within(exact, ulps * kErrorOfReference * ulp_at(exact, call.result), call);
}

}  // namespace clprobe
