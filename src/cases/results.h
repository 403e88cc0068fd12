#pragma once

// From the outcomes of cases to the result of their probe.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.h"
#include "clprobe/options.h"

namespace clprobe {

struct CaseRun {
  Outcome outcome;  // a failure here is proven, unless it stopped the card
  double seconds = 0;
  bool was_held_back = false;  // by the failure of its prerequisite
  std::vector<Workaround> workarounds;
};
using CaseRuns = std::map<std::string, CaseRun, std::less<>>;  // by the case's id

// A case that is not among `runs` is unsupported, or else was not run. A deep one is listed only
// if it ran or the audit is deep.
FeatureResult feature_result(const FeatureProbe& probe, const Properties& device,
                             const RunOptions& options, const CaseRuns& runs);

// Sets `failure`, `expected` and `seen`.
void record_failure(const Failure& failure, CaseResult& result);

// Sorts the advertised extensions into `details`, by what the cases that ran have tried of them.
void count_extensions(const Properties& device, const CaseRuns& runs, FeatureResult& result);

// Adds what some probes make of their cases together, and the `details` that they give.
void conclude(const FeatureProbe& probe, const Properties& device, const CaseRuns& runs,
              FeatureResult& result);

}  // namespace clprobe
