#include "audit/probe_trials.h"

#include <utility>

#include "cases/case_trial.h"
#include "cases/registry.h"

namespace clprobe {
namespace {

// Where 15% of launches fail at random, six failures in a row come once in 90,000 trials, and
// thirty passes in a row once in 130.
constexpr int kExtraRounds = 4;
constexpr int kControlsToTrust = 30;

constexpr TrialTerms kKeepAfterFailure{.keep_after_refusal = true, .keep_after_wrong_data = true};

// A build does not depend on the device. A hang costs a timeout, and some other failures a new
// worker. One round will do for those on a steady card: whatever the rate of random failures, fewer
// than one audit in 10,000 has a hundred passes before the first, and two more right after it.
int extra_rounds(const Trial& trial, const Failure& failure, const TrialTerms& terms,
                 const Card& card) {
  if (terms.past_limit || failure.call == "clBuildProgram") return 0;
  if (failure.kind == FailureKind::hang) return 1;
  const bool loses_worker = failure.died() || is_large(trial) || terms.spoils_context;
  if (loses_worker && card.is_steady()) return 1;
  return is_large(trial) ? 2 : kExtraRounds;
}

}  // namespace

Trial control_trial(const Target& target) {
  return case_trial(find_feature_probe(kSmokeProbe)->cases.front(), target.device.properties,
                    target.options.seed);
}

Outcome as_control(Outcome outcome) {
  if (!outcome.failure || outcome.failure->kind != FailureKind::hang) return outcome;
  return Outcome::not_decided("even the smallest trial stalled: " + describe(outcome));
}

ProbeTrials::~ProbeTrials() {
  if (worker_is_suspect_) replace_worker();
}

Outcome ProbeTrials::run(const Trial& trial, const std::string& label, TrialTerms terms) {
  terms.keep_after_refusal = true;
  const bool was_suspect = worker_is_suspect_;
  Outcome outcome = run_once(trial, label, terms);
  if (outcome.passed() || outcome.not_advertised() || outcome.stopped_card || !was_suspect)
    return outcome;
  if (outcome.failure && repeated_.contains(label)) return repeated_[label].outcome;
  replace_worker();
  outcome = run_once(trial, label, terms);
  if (outcome.failure) repeated_[label] = {outcome};
  return outcome;
}

Outcome ProbeTrials::confirm(const Trial& trial, const std::string& label, TrialTerms terms,
                             const Failure& first) {
  const auto earlier = repeated_.find(label);
  if (earlier != repeated_.end() && earlier->second.confirmed) return run(trial, label, terms);
  const bool keeps_wrong_data = std::exchange(terms.keep_after_wrong_data, true);
  terms.keep_after_refusal = true;
  // A compiler's refusal harms no worker, and a context can cost more than a whole probe.
  const bool is_in_sound_worker = !worker_is_suspect_ && first.call == "clBuildProgram";
  if (earlier == repeated_.end() && !is_in_sound_worker) replace_worker();
  Outcome outcome =
      earlier != repeated_.end() ? earlier->second.outcome : run_once(trial, label, terms);
  const bool was_refused = outcome.failure && outcome.failure->kind == FailureKind::error;
  if (outcome.failure && !outcome.stopped_card) outcome = interleave(trial, label, terms, outcome);
  if (worker_is_suspect_ && !was_refused && !keeps_wrong_data) replace_worker();
  repeated_.erase(label);
  if (outcome.failure) repeated_[label] = {outcome, true};
  return outcome;
}

std::optional<Outcome> ProbeTrials::confirm_here(const Trial& trial, const std::string& label,
                                                 const Failure& first) {
  const Outcome outcome = run_once(trial, label, kKeepAfterFailure);
  if (outcome.stopped_card) return outcome;
  if (!outcome.failure || outcome.failure->kind != FailureKind::wrong_data ||
      outcome.failure->mismatches != first.mismatches)
    return std::nullopt;
  Outcome repeated = interleave(trial, label, kKeepAfterFailure, outcome);
  return repeated.failure ? std::optional(std::move(repeated)) : std::nullopt;
}

Outcome ProbeTrials::repeat(const Trial& trial, const std::string& label) {
  const Outcome outcome = run_once(trial, label, kKeepAfterFailure);
  const bool is_wrong = outcome.failure && outcome.failure->kind == FailureKind::wrong_data;
  return is_wrong && !outcome.stopped_card ? interleave(trial, label, kKeepAfterFailure, outcome)
                                           : outcome;
}

Outcome ProbeTrials::interleave(const Trial& trial, const std::string& label,
                                const TrialTerms& terms, const Outcome& failed) {
  bool has_control = !terms.is_smoke;
  bool control_passed = lane_.target().smoke_passed;
  for (int left = extra_rounds(trial, *failed.failure, terms, lane_.target().card); left > 0;
       --left) {
    if (has_control) {
      Outcome control = run_control();
      if (control.undecided) return control;
      // On a device where it has never passed, it can only say that nothing works.
      if (control.failure && (control_passed || device_is_unstable()))
        return Outcome::not_decided(kUnstableReason, Stop::unstable);
      has_control = control_passed = control.passed();
    }
    const bool may_find_old_data =
        worker_is_suspect_ && failed.failure->kind == FailureKind::wrong_data;
    Outcome again = run_once(trial, label, terms);
    if (again.passed() && may_find_old_data) {  // what the last run left can be the right answer
      replace_worker();
      again = run_once(trial, label, terms);
    }
    if (!again.failure || again.stopped_card) return again;
  }
  return failed;
}

bool ProbeTrials::device_is_unstable() {
  bool passed = lane_.target().smoke_passed;
  bool failed = false;
  for (int left = kControlsToTrust; left > 0 && !(passed && failed); --left) {
    const Outcome control = run_control();
    if (control.undecided) break;
    (control.passed() ? passed : failed) = true;
    if (!passed && (control.failure->died() || left <= kControlsToTrust - kExtraRounds)) break;
  }
  return passed && failed;
}

// A failure counts only in a worker in which nothing has failed before.
Outcome ProbeTrials::run_control() {
  const Trial control = control_trial(lane_.target());
  const TrialTerms terms{.is_smoke = true};
  const bool was_suspect = worker_is_suspect_;
  Outcome outcome = run_once(control, "the control", terms);
  if (outcome.passed() || outcome.stopped_card || !was_suspect) return outcome;
  replace_worker();
  return run_once(control, "the control", terms);
}

Outcome ProbeTrials::run_once(const Trial& trial, const std::string& label,
                              const TrialTerms& terms) {
  Outcome outcome = lane_.run(trial, label, terms);
  worker_is_suspect_ = (worker_is_suspect_ || !(outcome.passed() || outcome.not_advertised() ||
                                                outcome.build_refused())) &&
                       lane_.session().is_open();
  return outcome;
}

void ProbeTrials::replace_worker() {
  lane_.session().close();
  worker_is_suspect_ = false;
}

}  // namespace clprobe
