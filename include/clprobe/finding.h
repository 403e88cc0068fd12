#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

enum class Severity { note, warning, error };
constexpr auto names_of(Severity /*tag*/) { return std::array{"note", "warning", "error"}; }

// Who meets it: only a reader of the driver's description, only a program that goes there, or
// ordinary programs and anyone who trusts a reported limit.
enum class Impact { cosmetic, edge, common };
constexpr auto names_of(Impact /*tag*/) { return std::array{"cosmetic", "edge", "common"}; }

// What it does to a program, the least harmful first. A hang counts as a crash.
enum class Harm { other, refusal, crash, wrong_data };
constexpr auto names_of(Harm /*tag*/) {
  return std::array{"other", "refusal", "crash", "wrong-data"};
}

// Something worth telling the user. `id`, `subject` and `cause` together identify it on its device,
// for waivers and baselines, so none of them holds a figure or a version.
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
  Harm harm = Harm::other;
  std::string title;  // one line that names the call or function; empty where `id` says enough
  // The name of the fault. Findings of one device that share it are one fault, as when every image
  // limit dies alike. Empty unless a trial failed.
  std::string cause;
  // The ids of the broken cases that it explains, which may be of several probes. Each broken case
  // is in one finding. The first shows the fault best, and its probe is the subject.
  std::vector<std::string> cases;
  UnknownFields unknown;

  // Whether the probe is its subject, or has one of its cases.
  bool is_about(std::string_view probe) const;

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
    field("harm", self.harm);
    field("title", self.title);
    field("cause", self.cause, kId);
    field("cases", self.cases, kId);
  }
};

}  // namespace clprobe
