#pragma once

// The calls of a built-in function fall into classes. Each class is a subject of its own, so a
// fault at NaN hides none at ordinary inputs.

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "functions/builtin.h"

namespace clprobe {

// The ways in which a kernel makes the call. Each gives a stretch of the output, in this order.
// `compared` tests the result against its top bit, which shows what an optimiser assumes of it.
enum class CallForm { scalar, vector, compared, constant };
constexpr auto names_of(CallForm /*tag*/) {
  return std::array{"inputs", "vectors", "comparisons", "constants"};
}

// Of the classes of a call's inputs and of its result, the last in this list counts.
enum class InputClass {
  ordinary,
  zero,
  out_of_range,  // the result is an infinity or a NaN
  extreme,
  negative_zero,
  denormal,
  infinite,
  nan
};
constexpr auto names_of(InputClass /*tag*/) {
  return std::array{"ordinary",      "zero",     "out-of-range", "extreme",
                    "negative-zero", "denormal", "infinite",     "NaN"};
}

struct CallClass {
  InputClass inputs = InputClass::ordinary;
  CallForm form = CallForm::scalar;

  bool is_ordinary() const { return inputs <= InputClass::zero; }
  // "NaN inputs", "ordinary vectors".
  std::string subject() const;
};

// `inputs` counts those that the expression uses.
InputClass class_of(const Builtin& builtin, const Operands& call, std::size_t inputs);

// Empty for any other subject.
std::optional<CallClass> class_named(std::string_view subject);

}  // namespace clprobe
