#pragma once

// What the gate decided, check by check.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/errors.h"
#include "clprobe/finding.h"

namespace clprobe {

// What a check looked at.
enum class CheckKind { run, probe, rule, requirement, baseline, waiver };
constexpr auto names_of(CheckKind /*tag*/) {
  return std::array{"run", "probe", "rule", "requirement", "baseline", "waiver"};
}

enum class CheckStatus {
  passed,
  skipped,      // the device does not advertise it
  noted,        // a finding under --fail-on
  in_baseline,  // a finding that the baseline has too
  new_probe,    // a finding of a probe that did not exist when the baseline was recorded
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
  CheckStatus status = CheckStatus::passed;
  std::string finding;               // an id from the catalogue; empty if nothing was found
  std::optional<Severity> severity;  // as the policy has it; empty for a mere mention
  std::string message;
  std::string advice;
  std::string reason;  // of the waiver that accepted it
  std::string waiver;  // the TOML that would accept it; empty if nothing can, or nothing need

  bool blocks() const { return status >= CheckStatus::undecided; }
  // "0:1 GeForce 940MX", or "this machine".
  std::string place() const;
  // "limit-fails (constant-buffer)".
  std::string title() const;

  static void fields(auto& self, auto& field) {
    field("device", self.device);
    field("device_name", self.device_name);
    field("kind", self.kind);
    field("subject", self.subject);
    field("status", self.status);
    field("finding", self.finding);
    field("severity", self.severity);
    field("message", self.message);
    field("advice", self.advice);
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

  ExitCode exit_code() const;
  std::size_t count(CheckStatus status) const;
  // The checks of each place, in the order in which the places first come.
  std::vector<std::vector<const GateCheck*>> by_place() const;

  static void fields(auto& self, auto& field) {
    field("verdict", self.verdict);
    field("fail_on", self.fail_on);
    field("checks", self.checks);
  }
};

}  // namespace clprobe
