// The convert_ functions, between every two types and with each rounding that can matter.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "functions/builtin.h"
#include "model/elements.h"

namespace clprobe {
namespace {

struct Mode {
  std::string_view suffix;
  std::optional<Rounding> rounding;
};
constexpr Mode kModes[] = {{"", std::nullopt},
                           {"_rte", Rounding::nearest},
                           {"_rtz", Rounding::zero},
                           {"_rtp", Rounding::up},
                           {"_rtn", Rounding::down}};

std::optional<Allowed> converted(const Operands& x, const Mode& mode, bool saturates) {
  if (is_floating(x.result))
    return correctly_rounded(x.a, x, mode.rounding.value_or(Rounding::nearest));
  const Real whole = rounded_to_whole(x.a, mode.rounding.value_or(Rounding::zero));
  const Real low = lowest_of(x.result);
  const Real high = highest_of(x.result);
  if (saturates) return exactly(std::isnan(whole) ? 0 : std::clamp(whole, low, high));
  const Real operand = mode.rounding.value_or(Rounding::zero) == Rounding::zero ? whole : x.a;
  if (operand >= low && operand <= high) return exactly(whole);
  // Out of range, C99 defines only the conversion of an integer to an unsigned type.
  if (is_floating(x.type) || low < 0) return std::nullopt;
  const Real rest = std::fmod(whole, high + 1);
  return exactly(rest < 0 ? rest + (high + 1) : rest);
}

bool can_round(Element from, Element to) {
  if (!is_floating(to)) return is_floating(from);
  return (is_floating(from) ? precision_of(from) : bits_of(from)) > precision_of(to);
}

void add_conversions(Element from, Element to, bool saturates, std::vector<Builtin>& members) {
  if (from == to) return;
  for (const Mode& mode : kModes) {
    if (mode.rounding && !can_round(from, to)) return;
    const std::string suffix = fmt::format("{}{}", saturates ? "_sat" : "", mode.suffix);
    members.push_back(
        {.name = fmt::format("convert_{}{}", name_of(to), suffix),
         .expression = fmt::format("convert_{}#{}(a)", name_of(to), suffix),
         .inputs = {from},
         .result = to,
         .allowed = [&mode, saturates](const Operands& x) { return converted(x, mode, saturates); },
         .least = -120,
         .most = 120,
         .widest = mode.rounding ? 4U : 16U,
         .kin = is_floating(to) ? "conversions to floats"
                : saturates     ? "saturated conversions"
                                : "conversions to integers"});
  }
}

}  // namespace

std::vector<BuiltinFamily> conversion_families() {
  std::vector<Element> types(kFloatingTypes.begin(), kFloatingTypes.end());
  types.insert(types.end(), kIntegerTypes.begin(), kIntegerTypes.end());
  std::vector<Builtin> to_integers;
  std::vector<Builtin> saturated;
  std::vector<Builtin> to_floats;
  for (const Element from : types) {
    for (const Element to : kIntegerTypes) {
      add_conversions(from, to, false, to_integers);
      add_conversions(from, to, true, saturated);
    }
    for (const Element to : kFloatingTypes) add_conversions(from, to, false, to_floats);
  }
  return {{"convert-to-integer", "Converts each type to each integer type, with each rounding.",
           "OpenCL C, Explicit Conversions", to_integers},
          {"convert-saturated",
           "Converts each type to each integer type with _sat, with each rounding.",
           "OpenCL C, Out-of-Range Behavior and Saturated Conversions", saturated},
          {"convert-to-float", "Converts each type to each floating type, with each rounding.",
           "OpenCL C, Rounding Modes", to_floats}};
}

}  // namespace clprobe
