#pragma once

// What probes found on one device.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/failure.h"
#include "clprobe/finding.h"
#include "clprobe/record.h"

namespace clprobe {

enum class Verdict { inconclusive, verified, above, below, broken, partial, unsupported, measured };
constexpr auto names_of(Verdict /*tag*/) {
  return std::array{"inconclusive", "verified", "above",       "below",
                    "broken",       "partial",  "unsupported", "measured"};
}

enum class Coverage { sampled, full };
constexpr auto names_of(Coverage /*tag*/) { return std::array{"sampled", "full"}; }

// What cut a probe short. `machine`: its worker was killed, could not start or ran out of memory.
// `unstable`: the device failed the plainest kernel, which it had also passed.
enum class Stop {
  none,
  memory_budget,
  time,
  probe_cap,
  other_limit,
  card_fault,
  interrupt,
  not_run,
  machine,
  unstable
};
constexpr auto names_of(Stop /*tag*/) {
  return std::array{"none",       "memory-budget", "time",    "probe-cap", "other-limit",
                    "card-fault", "interrupt",     "not-run", "machine",   "unstable"};
}

// One size of a limit, and how it went.
struct SizeResult {
  std::uint64_t size = 0;
  std::optional<Failure> failure;  // empty if it worked
  UnknownFields unknown;

  bool operator==(const SizeResult&) const = default;
  static void fields(auto& self, auto& field) {
    field("size", self.size, kInBaseline);
    field("failure", self.failure, kInBaseline);
  }
};

struct LimitResult {
  std::string probe;
  std::optional<std::string> query;
  std::string unit;  // "bytes", or what is counted: "work-items", "pixels", "arguments" ...
  std::optional<std::uint64_t> reported;
  std::optional<std::uint64_t> promised;  // what the specification guarantees of `reported`
  std::optional<std::uint64_t> works;     // the largest size seen to work
  Verdict verdict = Verdict::inconclusive;
  std::string reason;
  bool exact = false;  // `works` is the reported figure or a boundary, not one end of a bracket
  Coverage coverage = Coverage::sampled;
  Stop stopped_by = Stop::none;
  std::uint32_t seed = 0;
  std::uint32_t probe_revision = 0;
  std::optional<Failure> failure;        // at the smallest size seen to fail
  std::optional<Failure> worst_failure;  // at a larger size, if that was of a worse kind
  // The larger sizes that were tried in case `failure` is only a hole, in rising order.
  std::vector<SizeResult> above_failure;
  std::vector<std::uint64_t>
      required_sizes_held;  // of RunOptions::required_sizes, those that worked
  std::uint32_t trials = 0;
  double seconds = 0;
  UnknownFields unknown;

  bool operator==(const LimitResult&) const = default;
  static void fields(auto& self, auto& field) {
    field("probe", self.probe, kId, kInBaseline);
    field("query", self.query, kId, kInBaseline);
    field("unit", self.unit, kId, kInBaseline);
    field("reported", self.reported, kInBaseline);
    field("promised", self.promised, kInBaseline);
    field("works", self.works, kInBaseline);
    field("verdict", self.verdict, kInBaseline);
    field("reason", self.reason);
    field("exact", self.exact, kInBaseline);
    field("coverage", self.coverage);
    field("stopped_by", self.stopped_by, kInBaselineIfSet);
    field("seed", self.seed);
    field("probe_revision", self.probe_revision, kInBaseline);
    field("failure", self.failure, kInBaseline);
    field("worst_failure", self.worst_failure, kInBaseline);
    field("above_failure", self.above_failure, kInBaseline);
    field("required_sizes_held", self.required_sizes_held);
    field("trials", self.trials);
    field("seconds", self.seconds);
  }
};

// Only a case can be `not_run`: it was left out, or the run ended before its turn.
enum class Support { inconclusive, works, broken, unsupported, ignored, rejected, not_run };
constexpr auto names_of(Support /*tag*/) {
  return std::array{"inconclusive", "works",    "broken", "unsupported",
                    "ignored",      "rejected", "not-run"};
}

// A change of settings under which a broken case was run again.
struct Workaround {
  std::string change;  // such as "POCL_WORK_GROUP_METHOD=cbs"
  bool cured = false;
  UnknownFields unknown;

  bool operator==(const Workaround&) const = default;
  static void fields(auto& self, auto& field) {
    field("change", self.change, kNotRedacted);
    field("cured", self.cured);
  }
};

struct CaseResult {
  std::string id;  // "probe/case"
  Support result = Support::not_run;
  Impact impact = Impact::common;
  std::string clause;          // of the specification, on which its expectation rests
  std::uint32_t revision = 0;  // a hash of its content; zero if unknown
  std::string reason;
  Stop stopped_by = Stop::none;
  // These three are set together. An `inconclusive` case has them if it failed without proof.
  std::optional<Failure> failure;
  std::string expected;
  std::string seen;
  std::vector<Workaround> workarounds;  // all that were tried
  UnknownFields unknown;

  bool operator==(const CaseResult&) const = default;
  static void fields(auto& self, auto& field) {
    field("id", self.id, kId, kInBaseline);
    field("result", self.result, kInBaseline);
    field("impact", self.impact, kInBaselineIfSet);
    field("clause", self.clause, kNotRedacted);
    field("revision", self.revision, kInBaseline);
    field("reason", self.reason);
    field("stopped_by", self.stopped_by, kInBaselineIfSet);
    field("failure", self.failure, kInBaseline);
    field("expected", self.expected);
    field("seen", self.seen);
    field("workarounds", self.workarounds);
  }
};

// The result of a feature probe or a compiler probe.
struct FeatureResult {
  std::string probe;
  Support result = Support::inconclusive;
  std::string reason;
  std::map<std::string, std::string> details;  // what else the probe saw, by a stable key
  std::uint32_t seed = 0;
  std::uint32_t probe_revision = 0;
  Stop stopped_by = Stop::none;
  std::string failed_case;  // the title of the case that `failure` belongs to
  std::optional<Failure> failure;
  double seconds = 0;
  std::vector<CaseResult> cases;
  UnknownFields unknown;

  bool operator==(const FeatureResult&) const = default;
  static void fields(auto& self, auto& field) {
    field("probe", self.probe, kId, kInBaseline);
    field("result", self.result, kInBaseline);
    field("reason", self.reason);
    field("details", self.details);
    field("seed", self.seed);
    field("probe_revision", self.probe_revision, kInBaseline);
    field("stopped_by", self.stopped_by, kInBaselineIfSet);
    field("failed_case", self.failed_case, kId);
    field("failure", self.failure, kInBaseline);
    field("seconds", self.seconds);
    field("cases", self.cases, kInBaseline);
  }
};

}  // namespace clprobe
