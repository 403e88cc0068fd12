#include "cases/call_class.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/elements.h"
#include "model/text.h"

namespace clprobe {
namespace {

InputClass class_of_float(Element type, Real value) {
  if (std::isnan(value)) return InputClass::nan;
  if (std::isinf(value)) return InputClass::infinite;
  if (value == 0) return std::signbit(value) ? InputClass::negative_zero : InputClass::zero;
  const Real size = std::fabs(value);
  if (size < smallest_normal(type)) return InputClass::denormal;
  const bool is_huge = size >= std::min(0x1p40L, highest_of(type) / 2);
  return is_huge || size == smallest_normal(type) ? InputClass::extreme : InputClass::ordinary;
}

// Programs use most of a char or a short, and little of the wider types.
InputClass class_of_integer(Element type, Real value) {
  const Real end = bits_of(type) < 32 ? highest_of(type) : std::ldexp(1.0L, bits_of(type) - 2) - 1;
  return std::fabs(value) >= end ? InputClass::extreme : InputClass::ordinary;
}

InputClass class_of_result(Element type, const Allowed& allowed) {
  if (!is_floating(type)) return InputClass::ordinary;
  if (!std::isfinite(allowed.low) && !std::isfinite(allowed.high)) return InputClass::out_of_range;
  const Real size = std::max(std::fabs(allowed.low), std::fabs(allowed.high));
  return size > highest_of(type) / 2 ? InputClass::extreme : InputClass::ordinary;
}

}  // namespace

std::string CallClass::subject() const {
  return fmt::format("{} {}", name_of(inputs), name_of(form));
}

InputClass class_of(const Builtin& builtin, const Operands& call, std::size_t inputs) {
  InputClass rarest = class_of_result(builtin.result, builtin.allowed(call).value_or(Allowed()));
  const std::array values{call.a, call.b, call.c};
  for (std::size_t i = 0; i < inputs; ++i) {
    const Element type = builtin.inputs[i];
    const Real value = values.at(i);
    rarest = std::max(
        rarest, is_floating(type) ? class_of_float(type, value) : class_of_integer(type, value));
    // An exponent of zero has a prescribed result, as a floating zero has.
    if (value == 0 && is_floating(call.type)) rarest = std::max(rarest, InputClass::zero);
  }
  return rarest;
}

std::optional<CallClass> class_named(std::string_view subject) {
  const std::vector<std::string> words = split(subject);
  if (words.size() != 2) return std::nullopt;
  const auto inputs = from_name<InputClass>(words[0]);
  const auto form = from_name<CallForm>(words[1]);
  if (!inputs || !form) return std::nullopt;
  return CallClass{*inputs, *form};
}

}  // namespace clprobe
