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
  std::string place;  // where it showed first, such as "element 70" or "sin(2.5)"; may be empty
  std::string expected;
  std::string seen;
  UnknownFields unknown;

  bool operator==(const Mismatch&) const = default;
  static void fields(auto& self, auto& field) {
    field("subject", self.subject, kNotRedacted, kInBaseline);
    field("place", self.place);
    field("expected", self.expected);
    field("seen", self.seen);
  }
};

// How a driver failed a query or a trial.
struct Failure {
  FailureKind kind = FailureKind::error;
  std::optional<std::uint64_t> size;     // the size tried, for a limit probe
  std::optional<std::uint64_t> element;  // the one result tried, for a built-in function
  std::string call;                      // the OpenCL call under way
  std::optional<std::int32_t> code;      // its error code
  std::string detail;                    // the signal, or the value expected and the value found
  std::string log;                       // the end of the build log or of the driver's own output
  std::vector<Mismatch> mismatches;      // one for each subject that came out wrong
  UnknownFields unknown;

  bool died() const { return kind == FailureKind::crash || kind == FailureKind::hang; }

  bool operator==(const Failure&) const = default;
  static void fields(auto& self, auto& field) {
    field("kind", self.kind, kInBaseline);
    field("size", self.size, kInBaseline);
    field("element", self.element);
    field("call", self.call, kId, kInBaseline);
    field("code", self.code, kInBaseline);
    field("detail", self.detail);
    field("log", self.log);
    field("mismatches", self.mismatches, kInBaseline);
  }
};

// "CL_OUT_OF_RESOURCES (-5)".
std::string error_text(std::int32_t code);

// A clause such as "clFinish returned CL_OUT_OF_RESOURCES (-5)", without the size or the log.
std::string describe(const Failure& failure);

}  // namespace clprobe
