#pragma once

// What the gate decided, check by check.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/errors.h"
#include "clprobe/finding.h"
#include "clprobe/record.h"

namespace clprobe {

// What a check looked at.
enum class CheckKind { run, probe, rule, requirement, baseline, waiver };
constexpr auto names_of(CheckKind /*tag*/) {
  return std::array{"run", "probe", "rule", "requirement", "baseline", "waiver"};
}

enum class CheckStatus {
  passed,
  skipped,      // the device does not advertise it
  noted,        // a finding under --fail-on, or a tolerated one
  in_baseline,  // a finding that the baseline has too
  new_probe,    // a finding of a probe or a case that is newer than the baseline
  waived,
  undecided,
  failed,
};
constexpr auto names_of(CheckStatus /*tag*/) {
  return std::array{"passed",    "skipped", "noted",     "in-baseline",
                    "new-probe", "waived",  "undecided", "failed"};
}

struct GateCheck {
  std::string device;       // its position; empty for the machine, and for a device that is lost
  std::string device_name;  // empty for the machine
  CheckKind kind = CheckKind::run;
  std::string subject;
  // For a case, its probe. That probe's check sums up its cases, so views and tallies skip them.
  std::string part_of;
  CheckStatus status = CheckStatus::passed;
  std::string finding;               // an id from the catalogue; empty if nothing was found
  std::optional<Severity> severity;  // as the policy has it; empty for a mere mention
  std::optional<Impact> impact;      // empty if nothing was found
  bool tolerated = false;            // it would fail, if its impact were common
  bool baseline_accepts = false;     // a baseline of this run would accept it
  std::string message;
  std::string advice;
  std::string output;  // what the driver printed about it
  std::string reason;  // of the waiver that accepted it
  std::string waiver;  // the TOML that would accept it; empty if nothing can, or nothing need
  // These three are the finding's.
  std::string cause;
  Harm harm = Harm::other;
  std::string finding_title;
  UnknownFields unknown;

  bool blocks() const { return status >= CheckStatus::undecided; }
  // "0:1 GeForce 940MX", or "this machine".
  std::string place() const;
  // "limit-fails (constant-buffer)".
  std::string title() const;

  bool operator==(const GateCheck&) const = default;
  static void fields(auto& self, auto& field) {
    field("device", self.device);
    field("device_name", self.device_name);
    field("kind", self.kind);
    field("subject", self.subject, kId);
    field("part_of", self.part_of, kId);
    field("status", self.status);
    field("finding", self.finding, kId);
    field("severity", self.severity);
    field("impact", self.impact);
    field("cause", self.cause, kId);
    field("harm", self.harm);
    field("title", self.finding_title);
    field("tolerated", self.tolerated);
    field("baseline_accepts", self.baseline_accepts);
    field("message", self.message);
    field("advice", self.advice);
    field("output", self.output);
    field("reason", self.reason);
    field("waiver", self.waiver);
  }
};

enum class GateVerdict { passed, undecided, failed, no_device };
constexpr auto names_of(GateVerdict /*tag*/) {
  return std::array{"passed", "undecided", "failed", "no-device"};
}

struct GateResult {
  GateVerdict verdict = GateVerdict::undecided;
  Severity fail_on = Severity::warning;
  std::vector<GateCheck> checks;
  UnknownFields unknown;

  ExitCode exit_code() const;
  // These leave out the checks of cases, unless they are asked for.
  std::size_t count(CheckStatus status) const;
  // The checks of each place, in the order in which the places first come.
  std::vector<std::vector<const GateCheck*>> by_place(bool with_cases = false) const;
  // The checks that found something.
  std::vector<const GateCheck*> worst_first() const;
  // A sentence that counts the tolerated findings; empty if there is none.
  std::string tolerated_summary() const;

  bool operator==(const GateResult&) const = default;
  static void fields(auto& self, auto& field) {
    field("verdict", self.verdict);
    field("fail_on", self.fail_on);
    field("checks", self.checks);
  }
};

}  // namespace clprobe
