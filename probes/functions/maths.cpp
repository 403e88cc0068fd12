// The math and common functions, with the errors that "OpenCL Numerical Compliance" allows them.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

#include "functions/builtin.h"
#include "functions/references.h"
#include "model/text.h"

namespace clprobe {
namespace {

using In = const Operands&;
constexpr Real kPi = std::numbers::pi_v<Real>;

// Of a function that promises no accuracy, at a result of about 1.
constexpr Real kWildError = 1.0L / 16;

// What sets a function apart from the usual: any input, ordinary ones from -8 to 8, and exactly the
// reference's result where an input is a zero, an infinity or a NaN.
enum MathsFlag : unsigned {
  kUnit = 1U << 0U,          // ordinary inputs are from -1 to 1
  kPositive = 1U << 1U,      // or from 0 to 16
  kAnyZero = 1U << 2U,       // the sign of a zero result is open
  kLooseAtEdges = 1U << 3U,  // only its zeros, infinities and NaNs are prescribed
  kUnderflows = 1U << 4U,    // even the reference does, so its zero may stand for a tiny number
  kPeriodic = 1U << 5U,
  kIntB = 1U << 6U,
  kIntResult = 1U << 7U,
  kIntT = 1U << 8U,              // t is an int
  kHasFast = 1U << 9U,           // there are half_ and native_ forms
  kLooseIfEmbedded = 1U << 10U,  // the embedded profile need not round it correctly
};

// In ulps, for float, double and half. Zero is correctly rounded.
using Errors = std::array<float, 3>;

struct MathsRow {
  std::string_view name;
  std::string_view expression;
  Real (*exact)(In);
  Errors errors{};
  unsigned flags = 0;
  bool (*is_defined)(In) = nullptr;
};

// A long double would round these twice on the way to a double.
template <class Operation>
Real rounded_once(In x, Operation operation) {
  if (x.type != Element::f64) return operation(x.a, x.b);
  const double result = operation(static_cast<double>(x.a), static_cast<double>(x.b));
  return result;
}

Real by_magnitude(In x, bool wants_larger) {
  if (std::fabs(x.a) > std::fabs(x.b)) return wants_larger ? x.a : x.b;
  if (std::fabs(x.b) > std::fabs(x.a)) return wants_larger ? x.b : x.a;
  return wants_larger ? std::fmax(x.a, x.b) : std::fmin(x.a, x.b);
}

Real frexp_exponent(In x) { return std::isfinite(x.a) && x.a != 0 ? std::logb(x.a) + 1 : 0; }
bool are_finite(In x) { return std::isfinite(x.a) && std::isfinite(x.b); }
bool is_pole_of_gamma(In x) { return x.a <= 0 && x.a == std::trunc(x.a); }

// clang-format off
constexpr MathsRow kTrigonometric[] = {
  {"sin", "sin(a)", [](In x) { return std::sin(x.a); }, {4, 4, 2}, kPeriodic | kHasFast},
  {"cos", "cos(a)", [](In x) { return std::cos(x.a); }, {4, 4, 2}, kPeriodic | kHasFast},
  {"tan", "tan(a)", [](In x) { return std::tan(x.a); }, {5, 5, 2.5}, kPeriodic | kHasFast},
  {"asin", "asin(a)", [](In x) { return std::asin(x.a); }, {4, 4, 2}, kUnit},
  {"acos", "acos(a)", [](In x) { return std::acos(x.a); }, {4, 4, 2}, kUnit},
  {"atan", "atan(a)", [](In x) { return std::atan(x.a); }, {5, 5, 2}},
  {"atan2", "atan2(a, b)", [](In x) { return std::atan2(x.a, x.b); }, {6, 6, 2}},
  {"sinh", "sinh(a)", [](In x) { return std::sinh(x.a); }, {4, 4, 2}},
  {"cosh", "cosh(a)", [](In x) { return std::cosh(x.a); }, {4, 4, 2}},
  {"tanh", "tanh(a)", [](In x) { return std::tanh(x.a); }, {5, 5, 2}},
  {"asinh", "asinh(a)", [](In x) { return std::asinh(x.a); }, {4, 4, 2}},
  {"acosh", "acosh(a)", [](In x) { return std::acosh(x.a); }, {4, 4, 2}, kPositive},
  {"atanh", "atanh(a)", [](In x) { return std::atanh(x.a); }, {5, 5, 2}, kUnit},
};

constexpr MathsRow kInHalfTurns[] = {
  {"sinpi", "sinpi(a)", [](In x) { return reference::sinpi(x.a); }, {4, 4, 2}},
  {"cospi", "cospi(a)", [](In x) { return reference::cospi(x.a); }, {4, 4, 2}},
  {"tanpi", "tanpi(a)", [](In x) { return reference::sinpi(x.a) / reference::cospi(x.a); }, {6, 6, 2}},
  {"asinpi", "asinpi(a)", [](In x) { return std::asin(x.a) / kPi; }, {5, 5, 2}, kUnit},
  {"acospi", "acospi(a)", [](In x) { return std::acos(x.a) / kPi; }, {5, 5, 2}, kUnit | kLooseAtEdges},
  {"atanpi", "atanpi(a)", [](In x) { return std::atan(x.a) / kPi; }, {5, 5, 2}},
  {"atan2pi", "atan2pi(a, b)", [](In x) { return std::atan2(x.a, x.b) / kPi; }, {6, 6, 2}},
};

constexpr MathsRow kExponential[] = {
  {"exp", "exp(a)", [](In x) { return std::exp(x.a); }, {3, 3, 2}, kUnderflows | kHasFast},
  {"exp2", "exp2(a)", [](In x) { return std::exp2(x.a); }, {3, 3, 2}, kUnderflows | kHasFast},
  {"exp10", "exp10(a)", [](In x) { return std::pow(10.0L, x.a); }, {3, 3, 2}, kUnderflows | kLooseAtEdges | kHasFast},
  {"expm1", "expm1(a)", [](In x) { return std::expm1(x.a); }, {3, 3, 2}},
  {"log", "log(a)", [](In x) { return std::log(x.a); }, {3, 3, 2}, kPositive | kHasFast},
  {"log2", "log2(a)", [](In x) { return std::log2(x.a); }, {3, 3, 2}, kPositive | kHasFast},
  {"log10", "log10(a)", [](In x) { return std::log10(x.a); }, {3, 3, 2}, kPositive | kHasFast},
  {"log1p", "log1p(a)", [](In x) { return std::log1p(x.a); }, {2, 2, 2}, kPositive},
  {"erf", "erf(a)", [](In x) { return std::erf(x.a); }, {16, 16, 4}},
  {"erfc", "erfc(a)", [](In x) { return std::erfc(x.a); }, {16, 16, 4}, kUnderflows | kLooseAtEdges},
  {"tgamma", "tgamma(a)", [](In x) { return std::tgamma(x.a); }, {16, 16, 4}, kUnderflows},
  // Its accuracy is undefined, which leaves its poles.
  {"lgamma", "lgamma(a)", [](In x) { return std::fabs(x.a) + kInfinity; }, {}, 0,
   [](In x) { return !std::isfinite(x.a) || is_pole_of_gamma(x); }},
};

constexpr MathsRow kPowers[] = {
  {"pow", "pow(a, b)", [](In x) { return std::pow(x.a, x.b); }, {16, 16, 4}, kPositive | kUnderflows},
  {"pown", "pown(a, b)", [](In x) { return std::pow(x.a, x.b); }, {16, 16, 4}, kIntB | kUnderflows},
  {"powr", "powr(a, b)", [](In x) { return reference::powr(x.a, x.b); }, {16, 16, 4}, kPositive | kUnderflows | kHasFast},
  {"rootn", "rootn(a, b)", [](In x) { return reference::rootn(x.a, x.b); }, {16, 16, 4}, kIntB},
  {"sqrt", "sqrt(a)", [](In x) { return rounded_once(x, [](auto a, auto) { return std::sqrt(a); }); }, {3, 0, 1.5}, kPositive | kHasFast | kLooseIfEmbedded},
  {"rsqrt", "rsqrt(a)", [](In x) { return 1 / std::sqrt(x.a); }, {2, 2, 1}, kPositive | kHasFast,
   [](In x) { return x.a != 0 || !std::signbit(x.a); }},
  {"cbrt", "cbrt(a)", [](In x) { return std::cbrt(x.a); }, {2, 2, 2}},
  {"hypot", "hypot(a, b)", [](In x) { return std::hypot(x.a, x.b); }, {4, 4, 2}, kLooseAtEdges},
};

constexpr MathsRow kArithmetic[] = {
  {"add", "a + b", [](In x) { return reference::fma(x.a, 1, x.b); }},
  {"subtract", "a - b", [](In x) { return reference::fma(x.a, 1, -x.b); }},
  {"multiply", "a * b", [](In x) { return reference::fma(x.a, x.b, -0.0L); }},
  {"divide", "a / b", [](In x) { return rounded_once(x, [](auto a, auto b) { return a / b; }); }, {2.5, 0, 1}, kUnderflows | kLooseIfEmbedded},
  {"fma", "fma(a, b, c)", [](In x) { return reference::fma(x.a, x.b, x.c); }},
  {"fdim", "fdim(a, b)", [](In x) { return x.a <= x.b ? 0 : reference::fma(x.a, 1, -x.b); }},
  {"fmod", "fmod(a, b)", [](In x) { return std::fmod(x.a, x.b); }},
  {"remainder", "remainder(a, b)", [](In x) { return std::remainder(x.a, x.b); }},
  {"ldexp", "ldexp(a, b)", [](In x) { return std::ldexp(x.a, static_cast<int>(std::clamp(x.b, -5000.0L, 5000.0L))); }, {}, kIntB},
  {"logb", "logb(a)", [](In x) { return std::logb(x.a); }, {}, kAnyZero},
  {"ilogb", "ilogb(a)", [](In x) { return std::min(std::logb(x.a), highest_of(Element::i32)); }, {}, kIntResult,
   [](In x) { return x.a != 0 && !std::isnan(x.a); }},
  {"nextafter", "nextafter(a, b)", [](In x) { return reference::nextafter(x.a, x.b, x.type); }, {}, 0,
   [](In x) { return x.a != 0 || !x.flushes; }},
  {"ceil", "ceil(a)", [](In x) { return std::ceil(x.a); }},
  {"floor", "floor(a)", [](In x) { return std::floor(x.a); }},
  {"trunc", "trunc(a)", [](In x) { return std::trunc(x.a); }},
  {"rint", "rint(a)", [](In x) { return std::rint(x.a); }},
  {"round", "round(a)", [](In x) { return std::round(x.a); }},
  {"fabs", "fabs(a)", [](In x) { return std::fabs(x.a); }},
  {"copysign", "copysign(a, b)", [](In x) { return std::copysign(x.a, x.b); }, {}, 0, [](In x) { return !std::isnan(x.b); }},
  {"fmax", "fmax(a, b)", [](In x) { return std::fmax(x.a, x.b); }, {}, kAnyZero},
  {"fmin", "fmin(a, b)", [](In x) { return std::fmin(x.a, x.b); }, {}, kAnyZero},
  {"maxmag", "maxmag(a, b)", [](In x) { return by_magnitude(x, true); }, {}, kAnyZero},
  {"minmag", "minmag(a, b)", [](In x) { return by_magnitude(x, false); }, {}, kAnyZero},
};

// A case for each of a function's two results.
constexpr MathsRow kWithTwoResults[] = {
  {"sincos", "sincos(a, &t)", [](In x) { return std::sin(x.a); }, {4, 4, 2}, kPeriodic},
  {"sincos-cosine", "(sincos(a, &t), t)", [](In x) { return std::cos(x.a); }, {4, 4, 2}, kPeriodic},
  {"fract", "fract(a, &t)", [](In x) { return reference::fract(x.a, x.type); }},
  {"fract-floor", "(fract(a, &t), t)", [](In x) { return std::floor(x.a); }},
  {"modf", "modf(a, &t)", [](In x) { return std::copysign(std::isinf(x.a) ? 0 : x.a - std::trunc(x.a), x.a); }},
  {"modf-whole", "(modf(a, &t), t)", [](In x) { return std::trunc(x.a); }},
  {"frexp", "frexp(a, &t)", [](In x) { return std::ldexp(x.a, -static_cast<int>(frexp_exponent(x))); }, {}, kIntT},
  {"frexp-exponent", "(frexp(a, &t), t)", frexp_exponent, {}, kIntT | kIntResult},
  {"remquo", "remquo(a, b, &t)", [](In x) { return std::remainder(x.a, x.b); }, {}, kIntT},
  {"remquo-quotient", "(remquo(a, b, &t), t % 128)", [](In x) { return reference::remquo_bits(x.a, x.b); }, {}, kIntT | kIntResult},
  {"lgamma_r-sign", "(lgamma_r(a, &t), t)", [](In x) { return x.a < 0 && std::fmod(std::floor(x.a), 2.0L) != 0 ? -1.0L : 1.0L; },
   {}, kIntT | kIntResult, [](In x) { return std::isfinite(x.a) && !is_pole_of_gamma(x); }},
};

constexpr MathsRow kCommon[] = {
  {"clamp", "clamp(a, b, c)", [](In x) { return std::fmin(std::fmax(x.a, x.b), x.c); }, {}, kAnyZero, [](In x) { return x.b <= x.c; }},
  {"max", "max(a, b)", [](In x) { return std::fmax(x.a, x.b); }, {}, kAnyZero, are_finite},
  {"min", "min(a, b)", [](In x) { return std::fmin(x.a, x.b); }, {}, kAnyZero, are_finite},
  {"degrees", "degrees(a)", [](In x) { return x.a * 180 / kPi; }, {2, 2, 2}, kAnyZero},
  {"radians", "radians(a)", [](In x) { return x.a * kPi / 180; }, {2, 2, 2}, kAnyZero},
  {"step", "step(a, b)", [](In x) { return x.b < x.a ? 0.0L : 1.0L; }, {}, kAnyZero},
  {"sign", "sign(a)", [](In x) { return std::isnan(x.a) ? 0 : x.a == 0 ? x.a : std::copysign(1.0L, x.a); }},
};
// clang-format on

bool is_edge(Real value) { return value == 0 || !std::isfinite(value); }

std::size_t input_count(std::string_view expression) {
  const std::vector<std::string> words = split(expression, " (),");
  return 1 + std::count(words.begin(), words.end(), "b") +
         std::count(words.begin(), words.end(), "c");
}

std::optional<Allowed> allowed_by(const MathsRow& row, std::size_t inputs, Real ulps, In x) {
  if (row.is_defined != nullptr && !row.is_defined(x)) return std::nullopt;
  const auto has = [&](MathsFlag flag) { return (row.flags & flag) != 0; };
  const Real exact = row.exact(x);
  if (has(kIntResult)) return exactly(exact);
  if (ulps == 0 && x.is_embedded && has(kLooseIfEmbedded)) ulps = 4;
  const bool at_edge = is_edge(x.a) || (inputs > 1 && is_edge(x.b));
  if (exact == 0 && (has(kAnyZero) || (x.flushes && has(kUnderflows) && !at_edge && ulps == 0)))
    return kEitherZero;
  if (ulps == 0) return correctly_rounded(exact, x);
  const bool is_prescribed =
      exact == 0 ? at_edge || !has(kUnderflows)
                 : at_edge && !has(kLooseAtEdges) && rounded_to(x.result, exact) == exact;
  if (is_prescribed) return correctly_rounded(exact, x);
  if (x.is_embedded) ulps = x.type == Element::f16 ? ulps + 1 : std::max(ulps, 4.0L);
  if (const Real slip = has(kPeriodic) ? reference::reduction_error(x.a) : 0; slip > 0)
    return slip > 0x1p-20L
               ? kAnyNumber
               : within(exact, ulps * ulp_at(exact, x.result) + slip * (1 + exact * exact), x);
  return within_ulps(exact, ulps, x);
}

Builtin builtin_of(const MathsRow& row, Element type, Real ulps) {
  const auto has = [&](MathsFlag flag) { return (row.flags & flag) != 0; };
  const std::size_t inputs = input_count(row.expression);
  Builtin builtin{std::string(row.name), std::string(row.expression), std::vector(inputs, type),
                  has(kIntResult) ? Element::i32 : type,
                  [&row, inputs, ulps](In x) { return allowed_by(row, inputs, ulps, x); }};
  if (has(kIntB)) builtin.inputs[1] = Element::i32;
  if (has(kUnit)) builtin.least = -1, builtin.most = 1;
  if (has(kPositive)) builtin.least = 0, builtin.most = 16;
  if (row.expression.find("&t") != std::string::npos)
    builtin.temporary = has(kIntT) ? Element::i32 : type;
  builtin.is_long = ulps >= 2 || row.name.starts_with("rem") || row.name == "fmod";
  builtin.widest = 4;  // many compilers inline a long function for each lane
  builtin.ulps = ulps;
  if (has(kPeriodic)) builtin.kin = "sin, cos and tan";
  if (row.name == "sinpi" || row.name == "cospi" || row.name == "tanpi")
    builtin.kin = "sinpi, cospi and tanpi";
  return builtin;
}

std::vector<Builtin> on_each_type(std::span<const MathsRow> rows) {
  std::vector<Builtin> members;
  for (std::size_t type = 0; type < kFloatingTypes.size(); ++type) {
    for (const MathsRow& row : rows)
      members.push_back(builtin_of(row, kFloatingTypes.at(type), row.errors.at(type)));
  }
  return members;
}

// The half_ forms may be 8,192 ulps off. The native_ forms need only be near, at ordinary inputs.
void add_fast_forms(const MathsRow& row, std::vector<Builtin>& members) {
  Builtin half = builtin_of(row, Element::f32, 8192);
  half.may_flush = true;
  if ((row.flags & kPeriodic) != 0) {
    half.allowed = [usual = half.allowed](In x) {
      return std::fabs(x.a) <= 65536 ? usual(x) : std::nullopt;
    };
  }
  Builtin native = half;
  native.least = 1;
  native.is_long = false;
  native.accuracy = Accuracy::not_promised;
  native.kin = {};
  native.allowed = [&row, inputs = half.inputs.size()](In x) -> std::optional<Allowed> {
    const bool is_ordinary = x.a > 0.5L && x.a < 16 && (inputs == 1 || (x.b > 0.5L && x.b < 16));
    if (!is_ordinary) return std::nullopt;
    const Real exact = row.exact(x);
    const bool is_near_pole = (row.flags & kPeriodic) != 0 && std::fabs(exact) > 4;
    if (is_near_pole) return std::nullopt;
    return within(exact, (std::fabs(exact) + 1) * kWildError, x);
  };
  for (const auto& [prefix, form] : {std::pair{"half_", &half}, std::pair{"native_", &native}}) {
    form->name.insert(0, prefix);
    form->expression.insert(0, prefix);
    members.push_back(*form);
  }
}

std::vector<Builtin> fast_forms() {
  constexpr auto is_moderate = [](In x) {
    return std::fabs(std::logb(x.a)) < 62 && (x.b == 0 || std::fabs(std::logb(x.b)) < 62);
  };
  static constexpr MathsRow kOnlyFast[] = {
      {"divide", "divide(a, b)", [](In x) { return x.a / x.b; }, {}, kHasFast, is_moderate},
      {"recip", "recip(a)", [](In x) { return 1 / x.a; }, {}, kHasFast, is_moderate}};
  std::vector<Builtin> members;
  using Rows = std::span<const MathsRow>;
  for (const Rows rows :
       {Rows(kTrigonometric), Rows(kExponential), Rows(kPowers), Rows(kOnlyFast)}) {
    for (const MathsRow& row : rows) {
      if ((row.flags & kHasFast) != 0) add_fast_forms(row, members);
    }
  }
  return members;
}

// These three have an accuracy only in single precision, and only in the full profile.
std::vector<Builtin> common_functions() {
  std::vector<Builtin> members = on_each_type(kCommon);
  const auto add = [&](const char* name, bool (*is_defined)(In), Real (*exact)(In),
                       Real (*error)(In)) {
    for (const Element type : kFloatingTypes) {
      members.push_back(
          {.name = name,
           .expression = fmt::format("{}(a, b, c)", name),
           .inputs = {type, type, type},
           .result = type,
           .allowed = [=](In x) -> std::optional<Allowed> {
             const bool is_small = std::fabs(x.a) + std::fabs(x.b) + std::fabs(x.c) < 8;
             if (!is_small || !is_defined(x)) return std::nullopt;
             const bool is_bounded = x.type == Element::f32 && !x.is_embedded;
             return within(exact(x), is_bounded ? error(x) : kWildError, x);
           },
           .least = -1,
           .most = 1,
           .accuracy = type == Element::f32 ? Accuracy::in_full_profile : Accuracy::not_promised});
    }
  };
  add(
      "mix", [](In x) { return x.c >= 0 && x.c <= 1; },
      [](In x) { return x.a + (x.b - x.a) * x.c; }, [](In) { return 1e-3L; });
  add(
      "smoothstep", [](In x) { return x.b - x.a > 0.125L; },
      [](In x) {
        const Real t = std::clamp((x.c - x.a) / (x.b - x.a), 0.0L, 1.0L);
        return t * t * (3 - 2 * t);
      },
      [](In) { return 1e-5L; });
  add(
      "mad", [](In) { return true; }, [](In x) { return x.a * x.b + x.c; },
      [](In x) {
        return ulp_at(x.a * x.b, x.type) + ulp_at(x.a * x.b + x.c, x.type) +
               smallest_normal(x.type);
      });
  return members;
}

}  // namespace

std::vector<BuiltinFamily> maths_families() {
  constexpr std::string_view kClause =
      "OpenCL C, Relative Error as ULPs; OpenCL C, Edge Case Behavior";
  return {
      {"trigonometry", "Checks sin, cos and tan, their inverses and their hyperbolic forms.",
       kClause, on_each_type(kTrigonometric)},
      {"trigonometry-pi", "Checks sinpi, cospi and tanpi, and their inverses.", kClause,
       on_each_type(kInHalfTurns)},
      {"exponentials", "Checks the exponentials and logarithms, and the error and gamma functions.",
       kClause, on_each_type(kExponential)},
      {"powers", "Checks the powers and roots.", kClause, on_each_type(kPowers)},
      {"float-arithmetic",
       "Checks the operators, fma, the remainders, rounding to whole numbers and the other exact "
       "functions.",
       kClause, on_each_type(kArithmetic)},
      {"two-results", "Checks the math functions that give a second result through a pointer.",
       kClause, on_each_type(kWithTwoResults), "pointers/second-results"},
      {"fast-math", "Checks the half_ functions, and that no native_ function gives a wild result.",
       kClause, fast_forms()},
      {"common-functions", "Checks clamp, mix, step, sign and their like, and mad.",
       "OpenCL C, Common Functions", common_functions()},
  };
}

}  // namespace clprobe
