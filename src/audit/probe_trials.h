#pragma once

#include <map>
#include <optional>
#include <string>

#include "audit/lane.h"

namespace clprobe {

// The trials of one limit or one batch of cases, and what it takes to hold a failure against the
// driver. A pass counts wherever it happens, since the host has checked the data.
//
// A `label` must be the same for the same trial, and only for that.
class ProbeTrials {
 public:
  explicit ProbeTrials(Lane& lane) : lane_(lane) {}
  ~ProbeTrials();
  ProbeTrials(const ProbeTrials&) = delete;
  ProbeTrials& operator=(const ProbeTrials&) = delete;

  // A worker that has cleanly refused a launch or an object is kept, but the refusal may have
  // damaged it. Whatever goes wrong there afterwards is run again in a fresh one.
  Outcome run(const Trial& trial, const std::string& label, TrialTerms terms);

  // The same without that second run, for a trial whose failure is only a lead.
  Outcome run_once(const Trial& trial, const std::string& label, const TrialTerms& terms);
  Lane& lane() { return lane_; }
  // Whether a trial has failed in the present worker, which may have damaged it.
  bool worker_is_suspect() const { return worker_is_suspect_; }

  // For a trial whose failure was `first`. It must fail as the first trial of a fresh worker, and
  // then several times more, each time just after the plainest kernel has passed. If it does not,
  // the outcome is its pass, or is undecided.
  Outcome confirm(const Trial& trial, const std::string& label, TrialTerms terms,
                  const Failure& first);

  // The same in the present worker, which must have nothing in its past in common with the one that
  // gave the wrong values `first`. Empty unless just those values come again.
  std::optional<Outcome> confirm_here(const Trial& trial, const std::string& label,
                                      const Failure& first);

  // The same without the fresh worker, for wrong data from a kernel that can have harmed nothing.
  Outcome repeat(const Trial& trial, const std::string& label);
  // Keeps the worker after such a failure.
  void trust_worker() { worker_is_suspect_ = false; }

  // After a result did not repeat: runs the plainest kernel many times, to see if any launch may
  // fail.
  bool device_is_unstable();

 private:
  struct Repeated {
    Outcome outcome;  // in a fresh worker, after a failure elsewhere
    bool confirmed = false;
  };

  Outcome run_control();
  Outcome interleave(const Trial& trial, const std::string& label, const TrialTerms& terms,
                     const Outcome& failed);
  void replace_worker();

  Lane& lane_;
  bool worker_is_suspect_ = false;
  std::map<std::string, Repeated> repeated_;
};

// The plainest kernel.
Trial control_trial(const Target& target);

// A stall of the smallest trial has nothing to be compared with, so it is not called a hang.
Outcome as_control(Outcome outcome);

// Why nothing is concluded on such a device.
inline constexpr const char* kUnstableReason =
    "the device is unstable: even the plainest kernel fails at times";

}  // namespace clprobe
