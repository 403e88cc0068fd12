#include "functions/samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/elements.h"

namespace clprobe {
namespace {

using Triple = std::array<Real, 3>;

constexpr std::uint64_t kSeededSamples = 48;  // of each of the two kinds
// How many of a type's edges are combined, by the number of inputs.
constexpr std::array<std::size_t, 4> kEdgesCombined{0, 1000, 18, 9};

// The nearest value that the type has.
Real fitted(Element type, Real value) {
  if (is_floating(type)) return rounded_to(type, value);
  return std::isnan(value) ? highest_of(type)
                           : std::clamp(std::trunc(value), lowest_of(type), highest_of(type)) + 0;
}

// The most telling come first.
std::vector<Real> edges_of(Element type) {
  const Real low = lowest_of(type);
  const Real high = highest_of(type);
  std::vector<Real> edges;
  if (is_floating(type)) {
    const Real normal = smallest_normal(type);
    const Real denormal = ulp_at(0, type);
    const Real epsilon = ulp_at(1, type);
    edges = {0, -0.0L, 1.5L, -1,   kInfinity, -kInfinity, kNotANumber, high,   normal,
             1, -2,    3,    0.5L, -3,        low,        denormal,    -0.25L, 1 + epsilon};
    for (const Real size : {0.25L,
                            0.5L,
                            0.5L - epsilon / 4,
                            1 - epsilon / 2,
                            1.5L,
                            2.0L,
                            2.5L,
                            3.5L,
                            4.0L,
                            10.0L,
                            1000.0L,
                            normal,
                            normal - denormal,
                            denormal,
                            epsilon,
                            1 / epsilon - 0.5L,
                            1 / epsilon + 1,
                            std::log(high),
                            std::log(normal),
                            std::log(denormal),
                            std::log2(high),
                            std::acos(-1.0L),
                            std::acos(0.0L),
                            1e10L,
                            1e20L,
                            1 + 0x1p-24L,
                            1 + 0x1p-11L + 0x1p-40L})
      edges.insert(edges.end(), {size, -size});
  } else {
    const Real middle = std::floor(high / 2) + 1;
    const auto bits = static_cast<Real>(bits_of(type));
    edges = {0,
             1,
             low == 0 ? middle : -1,
             high,
             low == 0 ? high - 1 : low,
             2,
             low == 0 ? 5.0L : -2,
             middle - 1,
             3,
             -3,
             low + 1,
             bits - 1,
             bits,
             bits + 1,
             100,
             -100,
             0x7fffff,
             -0x800000};
  }
  // Where the other types end, and where their precision does.
  for (const int power : {7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64}) {
    const Real size = std::ldexp(1.0L, power);
    const Real step = is_floating(type) ? std::max(0.5L, ulp_at(size / 2, type)) : 1;
    for (const Real near :
         {size - step, size, size + step, size + 3 * step, size + size / 0x1p24L + 1})
      edges.insert(edges.end(), {near, -near});
  }
  std::vector<Real> distinct;
  for (const Real edge : edges) {
    const Real value = fitted(type, edge);
    if (std::none_of(distinct.begin(), distinct.end(), [&](Real other) {
          return other == value && std::signbit(other) == std::signbit(value);
        }))
      distinct.push_back(value);
  }
  return distinct;
}

// Not <random>, whose distributions differ between libraries: a report must give the same trial.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : seed_(seed) {}

  Real ordinary(Element type, const Builtin& builtin) {
    if (is_floating(type)) return builtin.least + fraction() * (builtin.most - builtin.least);
    const Real size = is_floating(builtin.inputs.front()) ? 8 : 200;
    return is_signed_integer(type) ? size * (2 * fraction() - 1) : size * fraction();
  }

  // Every exponent is as likely as any other.
  Real of_any_size(Element type) {
    const Real least = is_floating(type) ? std::logb(ulp_at(0, type)) : 0;
    const Real exponents = std::logb(highest_of(type)) + 1 - least;
    const auto exponent = static_cast<int>(least + std::floor(fraction() * exponents));
    const Real size = std::ldexp(1 + fraction(), exponent);
    return lowest_of(type) < 0 && fraction() < 0.5L ? -size : size;
  }

 private:
  Real fraction() {
    const std::uint64_t high = word();
    return std::ldexp(static_cast<Real>(high << 32U | word()), -64);
  }
  std::uint32_t word() {
    ++thrown_;
    return pattern(pattern(seed_, thrown_), thrown_);
  }

  std::uint32_t seed_;
  std::uint64_t thrown_ = 0;
};

std::vector<Operands> usable(const Builtin& builtin, const Operands& blank,
                             const std::vector<Triple>& triples) {
  std::vector<Operands> calls;
  for (Triple values : triples) {
    bool is_flushed = false;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool is_input = i < builtin.inputs.size();
      values.at(i) = is_input ? fitted(builtin.inputs[i], values.at(i)) : 0;
      is_flushed =
          is_flushed || (blank.flushes && values.at(i) != 0 && is_floating(builtin.inputs[i]) &&
                         std::fabs(values.at(i)) < smallest_normal(builtin.inputs[i]));
    }
    Operands call = blank;
    call.a = values[0], call.b = values[1], call.c = values[2];
    if (!is_flushed && builtin.allowed(call)) calls.push_back(call);
  }
  return calls;
}

}  // namespace

std::vector<Operands> samples_of(const Builtin& builtin, const Operands& blank,
                                 std::uint32_t seed) {
  const std::vector<Element>& inputs = builtin.inputs;
  std::vector<Triple> combined(1);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    std::vector<Real> edges = edges_of(inputs[i]);
    edges.resize(std::min(edges.size(), kEdgesCombined.at(inputs.size())));
    for (Triple triple : std::exchange(combined, {})) {
      for (const Real edge : edges) {
        triple.at(i) = edge;
        combined.push_back(triple);
      }
    }
  }
  Dice dice(seed);
  std::vector<Triple> triples(2 * kSeededSamples);
  for (std::size_t k = 0; k < triples.size(); ++k) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      triples[k].at(i) =
          k < kSeededSamples ? dice.ordinary(inputs[i], builtin) : dice.of_any_size(inputs[i]);
    }
  }
  triples.insert(triples.begin() + kSeededSamples, combined.begin(), combined.end());
  return usable(builtin, blank, triples);
}

std::vector<Operands> constants_of(const Builtin& builtin, const Operands& blank) {
  if (!is_floating(builtin.inputs.front()))
    return usable(
        builtin, blank,
        {{-kInfinity, -1, 1}, {kInfinity, kInfinity, kInfinity}, {0, 0, 0}, {77, 5, 100}});
  return usable(builtin, blank,
                {{kNotANumber, 1.5L, 2}, {-0.0L, 0, 0}, {-kInfinity, 2, 3}, {0.75L, 3, 1}});
}

}  // namespace clprobe
