#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "clprobe/record.h"

namespace clprobe {

enum class Severity { note, warning, error };
constexpr auto names_of(Severity /*tag*/) { return std::array{"note", "warning", "error"}; }

// Who meets it: only a reader of the driver's description, only a program that goes there, or
// ordinary programs and anyone who trusts a reported limit.
enum class Impact { cosmetic, edge, common };
constexpr auto names_of(Impact /*tag*/) { return std::array{"cosmetic", "edge", "common"}; }

// Something worth telling the user. `id` and `subject` together identify it on its device, for
// waivers and baselines, so a subject never holds a figure or a version.
struct Finding {
  std::string id;
  std::string subject;  // the probe, property or driver that it is about
  Severity severity = Severity::warning;
  std::string message;  // what was seen
  std::string advice;   // what to do
  Impact impact = Impact::common;
  std::string output;                     // what the driver printed about it
  std::string clause;                     // of the specification, where the message cites one
  std::optional<std::uint64_t> platform;  // its position, for a finding on a platform
  UnknownFields unknown;

  bool operator==(const Finding&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId, kInBaseline);
    field("subject", self.subject, kId, kInBaseline);
    field("severity", self.severity, kInBaseline);
    field("impact", self.impact);
    field("message", self.message);
    field("advice", self.advice);
    field("output", self.output);
    field("clause", self.clause, kNotRedacted);
    field("platform", self.platform);
  }
};

}  // namespace clprobe
