#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

enum class FailureKind { error, wrong_data, crash, hang };
constexpr auto names_of(FailureKind /*tag*/) {
  return std::array{"error", "wrong-data", "crash", "hang"};
}

// One thing that came out wrong.
struct Mismatch {
  // What failed: a function, a format, a query, a class of input. It is the same in every run, so
  // that a baseline can accept it. Empty where the case has only one subject.
  std::string subject;
  // Where it showed first, in full: "out, element 70" or "sin(2.5)". Empty if the subject says all.
  std::string place;
  std::string expected;  // empty if `seen` is a whole clause
  std::string seen;
  std::optional<std::uint64_t> element;  // of the output, at that place
  UnknownFields unknown;

  bool operator==(const Mismatch&) const = default;
  static void fields(auto& self, auto& field) {
    field("subject", self.subject, kNotRedacted, kInBaseline);
    field("place", self.place);
    field("expected", self.expected);
    field("seen", self.seen);
    field("element", self.element);
  }
};

// How a driver failed a query or a trial.
struct Failure {
  FailureKind kind = FailureKind::error;
  std::optional<std::uint64_t> size;     // the size tried, for a limit probe
  std::optional<std::uint64_t> element;  // the one result tried, for a built-in function
  std::string call;                      // the OpenCL call under way
  std::optional<std::int32_t> code;      // its error code
  bool in_event = false;                 // the call succeeded, and its event gave the code
  std::string detail;                    // words for people: the signal, or the mismatches
  std::string log;                       // the end of the build log or of the driver's own output
  std::vector<Mismatch> mismatches;      // one for each subject that came out wrong
  bool may_omit_subjects = false;        // of an old report: only the first mismatch is certain
  UnknownFields unknown;

  bool died() const { return kind == FailureKind::crash || kind == FailureKind::hang; }

  bool operator==(const Failure&) const = default;
  static void fields(auto& self, auto& field) {
    field("kind", self.kind, kInBaseline);
    field("size", self.size, kInBaseline);
    field("element", self.element);
    field("call", self.call, kId, kInBaseline);
    field("code", self.code, kInBaseline);
    field("in_event", self.in_event);
    field("detail", self.detail);
    field("log", self.log);
    field("mismatches", self.mismatches, kInBaseline);
    field("may_omit_subjects", self.may_omit_subjects, kInBaseline);
  }
};

// "CL_OUT_OF_RESOURCES (-5)".
std::string error_text(std::int32_t code);

// The words for `detail`. For wrong data they tell of all mismatches, and for an error code they
// name the last, which is the subject that met it.
std::string detail_of(const Failure& failure);

// "out, element 3: expected 4, got 5".
std::string describe(const Mismatch& mismatch);

// A clause such as "clFinish returned CL_OUT_OF_RESOURCES (-5)", without the size or the log.
std::string describe(const Failure& failure);

}  // namespace clprobe
