#include "audit/probe_trials.h"

namespace clprobe {

ProbeTrials::~ProbeTrials() {
  if (upset_) replace_worker();
}

Outcome ProbeTrials::run(const Trial& trial, const std::string& label, TrialTerms terms) {
  terms.keep_after_refusal = true;
  const auto earlier = failed_.find(label);
  if (earlier == failed_.end() || earlier->second) {
    const bool was_upset = upset_;
    Outcome outcome = run_once(trial, label, terms);
    if (outcome.failure) failed_.try_emplace(label);
    if (outcome.passed() || outcome.stopped_card || !was_upset) return outcome;
    if (const auto& proven = failed_[label]; proven && outcome.failure) return *proven;
  }
  replace_worker();
  Outcome outcome = run_once(trial, label, terms);
  if (outcome.failure) {
    failed_[label] = outcome;
  } else {
    failed_.erase(label);
  }
  return outcome;
}

Outcome ProbeTrials::run_once(const Trial& trial, const std::string& label,
                              const TrialTerms& terms) {
  Outcome outcome = lane_.run(trial, label, terms);
  const bool harmless = outcome.build_refused() || (outcome.passed() && !trial.expected_refusal);
  upset_ = (upset_ || !harmless) && lane_.session().is_open();
  return outcome;
}

void ProbeTrials::replace_worker() {
  lane_.session().close();
  upset_ = false;
}

}  // namespace clprobe
