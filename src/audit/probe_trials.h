#pragma once

#include <map>
#include <optional>
#include <string>

#include "audit/lane.h"

namespace clprobe {

// The trials of one probe, and which worker each may run in. A pass counts wherever it happens,
// since the host has checked the data. A failure does not:
// - A trial that has failed once runs next in a fresh worker.
// - A worker that has cleanly refused a launch or an object is kept for the rest of the probe, but
//   the refusal may have upset it. Whatever goes wrong there afterwards is run again in a fresh
//   one.
class ProbeTrials {
 public:
  explicit ProbeTrials(Lane& lane) : lane_(lane) {}
  ~ProbeTrials();
  ProbeTrials(const ProbeTrials&) = delete;
  ProbeTrials& operator=(const ProbeTrials&) = delete;

  // `label` must be the same for the same trial, and only for that.
  Outcome run(const Trial& trial, const std::string& label, TrialTerms terms);

 private:
  Outcome run_once(const Trial& trial, const std::string& label, const TrialTerms& terms);
  void replace_worker();

  Lane& lane_;
  bool upset_ = false;  // the lane's worker
  // The trials that have failed, each with its failure in a fresh worker once that has been seen.
  std::map<std::string, std::optional<Outcome>> failed_;
};

}  // namespace clprobe
