#pragma once

// How much the failure of a case weighs, by the specification and Khronos's conformance tests.

#include <string_view>
#include <vector>

#include "cases/case.h"

namespace clprobe {

// One thing that a case got wrong.
struct WrongResult {
  const Case& tried;
  const Mismatch& mismatch;
  const Properties& device;
};

// What the specification or the conformance tests say of a kind of wrong result.
struct Ruling {
  bool (*applies)(const WrongResult&);
  Severity severity;
  std::string_view remark;  // whole sentences
  // These two are set if it is one fault, whichever functions have it.
  std::string_view cause;
  std::string_view title;
  std::string_view advice;
};

struct Weight {
  Severity severity = Severity::error;
  Impact impact = Impact::common;
  Harm harm = Harm::other;
  const Mismatch* mismatch = nullptr;  // the one that weighs most, in the failure; may be null
  const Ruling* ruling = nullptr;      // on that one; may be null
  std::vector<const Mismatch*> alike;  // all that are of the same fault as that one
};

Harm harm_of(const Failure& failure);

Weight weight_of(const Case& tried, const Failure& failure, const Properties& device);

// Whether a zero was expected, and the other zero was seen.
bool is_sign_of_zero(const Mismatch& mismatch);

}  // namespace clprobe
