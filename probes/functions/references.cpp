#include "functions/references.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace clprobe::reference {
namespace {

constexpr Real kPi = std::numbers::pi_v<Real>;
constexpr int kDigits = std::numeric_limits<Real>::digits;

// A rounded result, and what rounding took from it.
using Parts = std::pair<Real, Real>;

Parts exact_sum(Real x, Real y) {
  const Real sum = x + y;
  const Real from_y = sum - x;
  return {sum, (x - (sum - from_y)) + (y - from_y)};
}

// The 27 high bits of a double, and the others.
Parts halves_of(Real x) {
  int exponent = 0;
  const Real fraction = std::frexp(x, &exponent);
  const Real high = std::ldexp(std::trunc(std::ldexp(fraction, 27)), exponent - 27);
  return {high, x - high};
}

}  // namespace

Real sinpi(Real x) {
  if (!std::isfinite(x)) return kNotANumber;
  const Real turn = std::remainder(x, 2.0L);
  if (turn == std::trunc(turn)) return std::copysign(0.0L, x);
  return std::sin(kPi * (std::fabs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
}

Real cospi(Real x) {
  if (!std::isfinite(x)) return kNotANumber;
  return std::sin(kPi * (0.5L - std::fabs(std::remainder(x, 2.0L))));
}

Real powr(Real x, Real y) {
  const bool is_open = (y == 0 && (x == 0 || std::isinf(x))) || (x == 1 && std::isinf(y));
  if (x < 0 || is_open || std::isnan(x) || std::isnan(y)) return kNotANumber;
  return std::pow(std::fabs(x), y);
}

Real rootn(Real x, Real n) {
  const bool is_odd = std::fmod(n, 2.0L) != 0;
  if (n == 0 || (x < 0 && !is_odd)) return kNotANumber;
  return std::copysign(std::pow(std::fabs(x), 1 / n), is_odd ? x : 1);
}

Real fract(Real x, Element type) {
  if (std::isnan(x)) return x;
  if (x == 0 || std::isinf(x)) return std::copysign(0.0L, x);
  return std::fmin(fma(x, 1, -std::floor(x)), 1 - ulp_at(0.5L, type));
}

Real nextafter(Real x, Real toward, Element type) {
  if (std::isnan(x) || std::isnan(toward)) return kNotANumber;
  if (x == toward) return toward;
  if (std::isinf(x)) return std::copysign(highest_of(type), x);
  const Real nudge = ulp_at(x, type) / 4;
  return toward > x ? rounded_to(type, x + nudge, Rounding::up)
                    : rounded_to(type, x - nudge, Rounding::down);
}

Real remquo_bits(Real x, Real y) {
  if (!std::isfinite(x) || !std::isfinite(y) || y == 0) return 0;
  const Real rest = std::fmod(x, 128 * y);
  return std::fmod(std::round((rest - std::remainder(rest, y)) / y), 128.0L);
}

Real fma(Real a, Real b, Real c) {
  const Real product = a * b;
  if (!std::isfinite(product + c) || product == 0) return product + c;
  const auto [a_high, a_low] = halves_of(a);
  const auto [b_high, b_low] = halves_of(b);
  const Real product_error =
      a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
  const auto [sum, sum_error] = exact_sum(product, c);
  const auto [result, rest] = exact_sum(sum, sum_error + product_error);
  if (rest == 0) return result;
  const bool is_odd = std::fmod(std::ldexp(result, kDigits - 1 - std::ilogb(result)), 2.0L) != 0;
  return is_odd ? result : std::nextafter(result, std::copysign(kInfinity, rest));
}

Real reduction_error(Real x) {
  static const bool reduces_exactly = [] {
    const volatile Real large = 1e22L;  // or the compiler would answer in place of the library
    return std::fabs(std::sin(large) + 0.85220084976718880177L) < 1e-18L;
  }();
  return reduces_exactly || !std::isfinite(x) ? 0 : std::ldexp(std::fabs(x), -62);
}

}  // namespace clprobe::reference
