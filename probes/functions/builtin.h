#pragma once

// The cases of built-in functions are made from tables. Each is one function on one type, held
// against a reference on the host: as a scalar, as a vector, and with constants for arguments.

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "functions/numbers.h"

namespace clprobe {

// Where the specification bounds a function's error. Elsewhere only a wild result fails.
enum class Accuracy { promised, in_full_profile, not_promised };

struct Builtin {
  std::string name;  // the type of its first input is added to make the case's id
  // Of a, b and c, and of the variable t if it has one. `#` stands for the width of the vector.
  std::string expression;
  std::vector<Element> inputs;
  Element result = Element::f32;
  // Empty where the specification leaves the result open.
  std::function<std::optional<Allowed>(const Operands&)> allowed;

  Real least = -8, most = 8;  // its ordinary floating inputs
  std::optional<Element> temporary;
  std::optional<Element> vector_result;  // where that differs from `result`
  std::uint32_t widest = 16;             // vector to try; zero for none
  bool is_long = false;                  // its code is, in most libraries
  bool may_flush = false;                // even on a device that has denormals
  std::string needs;                     // a condition, beyond what its types imply
  bool needs_latest_c = false;
  Real ulps = 0;  // its usual error, which does not apply where the result is prescribed
  Accuracy accuracy = Accuracy::promised;
  std::string_view kin;  // names it together with those that most libraries compute with it
};

inline constexpr std::array kFloatingTypes{Element::f32, Element::f64, Element::f16};
inline constexpr std::array kIntegerTypes{Element::i8,  Element::u8,  Element::i16, Element::u16,
                                          Element::i32, Element::u32, Element::i64, Element::u64};

struct BuiltinFamily {
  std::string_view probe;
  std::string_view about;
  std::string_view clause;
  std::vector<Builtin> members;
  std::string_view after;  // a case that must not have failed
};

std::vector<BuiltinFamily> maths_families();
std::vector<BuiltinFamily> integer_families();
std::vector<BuiltinFamily> conversion_families();
std::vector<BuiltinFamily> comparison_families();
std::vector<BuiltinFamily> geometric_families();

}  // namespace clprobe
