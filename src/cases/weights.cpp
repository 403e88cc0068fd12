#include "cases/weights.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>

#include "cases/builtin_case.h"
#include "cases/call_class.h"
#include "cases/registry.h"
#include "cases/sections.h"
#include "model/lists.h"
#include "model/zero_signs.h"

namespace clprobe {
namespace {

using Wrong = const WrongResult&;

// These call built-in functions at ordinary values. A program must go there to find that one is
// missing, but a wrong result is common.
constexpr std::string_view kProbesOfFunctions =
    "async-copies atomic-extensions atomics-64 c11-atomics fp-fma fp-rounding half-storage "
    "integer-dot-product sub-group-blocks sub-group-functions sub-groups vector-loads vectors "
    "work-group-functions";

bool is_of(Wrong x, std::string_view probes) { return is_among(probe_of(x.tried.info.id), probes); }

bool calls(Wrong x, std::string_view functions) {
  return x.tried.builtin && is_among(function_of(*x.tried.builtin), functions);
}

bool is_at(Wrong x, InputClass inputs) {
  const std::optional<CallClass> call = class_named(x.mismatch.subject);
  return call && call->inputs == inputs;
}

bool is_in(Wrong x, CallForm form) {
  const std::optional<CallClass> call = class_named(x.mismatch.subject);
  return call && call->form == form;
}

bool is_at_ordinary_inputs(const Mismatch& mismatch) {
  const std::optional<CallClass> call = class_named(mismatch.subject);
  return call && call->is_ordinary() && !is_sign_of_zero(mismatch);
}

bool drops_constant_nan(Wrong x) {
  return is_at(x, InputClass::nan) && is_in(x, CallForm::constant) && x.mismatch.seen == "nothing";
}

bool saturates_nan(Wrong x) { return is_of(x, "convert-saturated") && is_at(x, InputClass::nan); }

bool saturates_nan_before_3_1(Wrong x) {
  return saturates_nan(x) && opencl_version(x.device) < Version{3, 1};
}

// The conformance tests compare the bits of a conversion and of a selection.
bool has_other_zero(Wrong x) {
  return x.tried.builtin && is_sign_of_zero(x.mismatch) && !is_of(x, "convert-to-float relational");
}

bool misses_prescribed_result(Wrong x) {
  if (!x.tried.builtin || is_at(x, InputClass::ordinary) || x.mismatch.seen.empty()) return false;
  const auto number = [](const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    return *end == '\0' ? value : kNotANumber;
  };
  const Builtin& builtin = *x.tried.builtin;
  const Real expected = number(x.mismatch.expected);
  return builtin.ulps > 0 && std::isfinite(expected) &&
         std::fabs(number(x.mismatch.seen) - expected) <=
             builtin.ulps * ulp_at(expected, builtin.result);
}

bool promises_no_accuracy(Wrong x) {
  if (x.tried.builtin) {
    const Accuracy accuracy = x.tried.builtin->accuracy;
    return accuracy == Accuracy::not_promised ||
           (accuracy == Accuracy::in_full_profile && is_embedded(x.device));
  }
  const std::string& function = x.mismatch.subject;
  return is_of(x, "everyday-math") &&
         (function.starts_with("native_") ||
          (is_embedded(x.device) && is_among(function, "mad mix dot length normalize")));
}

// The first that applies counts. The last few excuse nothing, and only explain.
constexpr Ruling kRulings[] = {
    {drops_constant_nan, Severity::error,
     "The kernel stores nothing there, so other code that depends on the call can be lost too.",
     "constant-nan-drops-code", "code after a call with a constant NaN is lost",
     "Pass the NaN as an argument of the kernel, so that the compiler cannot see it."},
    {saturates_nan_before_3_1, Severity::note,
     "Before OpenCL 3.1 the specification only says that the result should be 0, and the "
     "conformance tests accept any integer.",
     "nan-in-saturated-conversions", "NaN does not become 0",
     "Replace a NaN yourself before you convert it: `isnan(x) ? 0 : x`."},
    {saturates_nan, Severity::warning,
     "OpenCL 3.1 requires 0, but the conformance tests accept any integer.",
     "nan-in-saturated-conversions", "NaN does not become 0",
     "Replace a NaN yourself before you convert it: `isnan(x) ? 0 : x`."},
    {has_other_zero, Severity::warning,
     "The specification prescribes the sign, but the conformance tests take -0 for 0.",
     "signs-of-zeros", "a zero has the wrong sign",
     "It matters only if you divide by the result, or give it to atan2, copysign or signbit."},
    {misses_prescribed_result, Severity::warning,
     "The specification prescribes the exact result, but the conformance tests allow the "
     "function's usual error here too.",
     "inexact-special-results", "a result that must be exact is slightly off",
     "Do not compare the result with ==."},
    {promises_no_accuracy, Severity::warning,
     "The specification promises no accuracy here, so this is legal, but no program expects it."},
    {[](Wrong x) { return calls(x, "lgamma_r"); }, Severity::warning,
     "The specification requires the sign, but the conformance tests accept any.", "", "",
     "Work the sign out yourself: it is -1 where x < 0 and floor(x) is odd."},
    {[](Wrong x) { return calls(x, "step") && is_at(x, InputClass::nan); }, Severity::warning,
     "That follows from the definition of step, which does not mention NaN. The conformance tests "
     "do not try it."},
    {[](Wrong x) {
       const std::string& where = x.mismatch.place.empty() ? x.mismatch.subject : x.mismatch.place;
       return x.tried.info.id == "image-info/1d-buffer" && where.ends_with("CL_IMAGE_ROW_PITCH");
     },
     Severity::warning,
     "The specification requires it, but the conformance tests exempt buffer images."},
    {[](Wrong x) {
       return is_of(x, "failed-events") && x.mismatch.subject == "the command's status";
     },
     Severity::warning,
     "Once a command is terminated, the specification leaves calls on its context to the "
     "implementation, and the conformance tests accept this status."},
    {[](Wrong x) { return is_in(x, CallForm::compared); }, Severity::error,
     "The conformance tests only store the result, so a driver can pass them with this fault."},
    {[](Wrong x) { return calls(x, "mad_sat normalize") && !is_at_ordinary_inputs(x.mismatch); },
     Severity::error,
     "The conformance tests choose its inputs at random, so a driver can pass them with this "
     "fault."},
    {[](Wrong x) { return x.tried.info.topic == "printf of vectors"; }, Severity::error,
     "The conformance tests print each vector alone, so a driver can pass them with this fault."},
    {[](Wrong x) { return x.tried.info.id.ends_with("-1d-array-slices"); }, Severity::error,
     "The conformance tests keep the two pitches equal, so a driver can pass them with this "
     "fault."},
    {[](Wrong x) { return x.tried.parameters == std::vector<std::string>{"right"}; },
     Severity::error, "The figures count the work-items that got the right result."},
};

Weight weight_of_result(Wrong x) {
  Weight weight{.impact = x.tried.info.impact, .harm = Harm::wrong_data, .mismatch = &x.mismatch};
  if (x.tried.builtin && !is_at_ordinary_inputs(x.mismatch)) weight.impact = Impact::edge;
  if (is_of(x, kProbesOfFunctions)) weight.impact = Impact::common;
  if (const HeaderLine* meaning = x.tried.setting("wrong-means"))
    weight.harm = from_name<Harm>(meaning->text).value();
  // A host case notes a refusal and goes on, so that one hides no other.
  if (x.mismatch.expected == "CL_SUCCESS") weight.harm = Harm::refusal;
  weight.ruling = find_where(kRulings, [&](const Ruling& ruling) { return ruling.applies(x); });
  if (weight.ruling != nullptr) weight.severity = weight.ruling->severity;
  // These faults are all at special inputs, or in special results.
  if (weight.ruling != nullptr && !weight.ruling->cause.empty()) weight.impact = Impact::edge;
  if (weight.impact == Impact::cosmetic) {
    weight.severity = std::min(weight.severity, Severity::warning);
    weight.harm = Harm::other;
  }
  return weight;
}

}  // namespace

bool is_sign_of_zero(const Mismatch& mismatch) {
  return mismatch.subject == kZeroSigns ||
         (is_among(mismatch.expected, "0 -0") && is_among(mismatch.seen, "0 -0"));
}

Harm harm_of(const Failure& failure) {
  if (failure.died()) return Harm::crash;
  return failure.kind == FailureKind::wrong_data ? Harm::wrong_data : Harm::refusal;
}

Weight weight_of(const Case& tried, const Failure& failure, const Properties& device) {
  if (failure.kind != FailureKind::wrong_data || failure.mismatches.empty()) {
    // A short baseline of 0.2 does not say at which inputs a function was wrong.
    const bool is_unknown = tried.builtin && failure.kind == FailureKind::wrong_data;
    const bool is_harmless = tried.info.impact == Impact::cosmetic && !failure.died();
    return {is_harmless ? Severity::warning : Severity::error,
            is_harmless  ? Impact::cosmetic
            : is_unknown ? Impact::edge
                         : std::max(tried.info.impact, Impact::edge),
            harm_of(failure)};
  }
  const std::vector<Weight> weights = transformed(failure.mismatches, [&](const Mismatch& one) {
    return weight_of_result({tried, one, device});
  });
  const auto shared_cause = [](const Weight& weight) {
    return weight.ruling != nullptr ? weight.ruling->cause : "";
  };
  Weight worst = *std::ranges::max_element(weights, {}, [](const Weight& weight) {
    return std::tie(weight.severity, weight.impact, weight.harm);
  });
  for (const Weight& weight : weights) {
    if (shared_cause(weight) == shared_cause(worst)) worst.alike.push_back(weight.mismatch);
  }
  return worst;
}

}  // namespace clprobe
