#pragma once

// Running limits (limit_runs.cpp) and cases (case_runs.cpp) on a lane.

#include "audit/lane.h"
#include "audit/probe_trials.h"
#include "cases/batches.h"
#include "cases/results.h"
#include "clprobe/probe.h"

namespace clprobe {

LimitResult run_limit_probe(const LimitProbe& probe, Lane& lane);

// Whether nothing may rely on its worker afterwards.
bool needs_own_worker(const Case& each, const Properties& device);

// A batch that fails is split until the case to blame stands alone.
CaseRuns run_batch(const Batch& batch, Lane& lane);
// The same, but a worker in which something has failed lives on until `trials` ends.
CaseRuns run_batch(const Batch& batch, ProbeTrials& trials);

// Every case of the probe that the device supports, whatever the options select.
FeatureResult run_feature_probe(const FeatureProbe& probe, Lane& lane);

}  // namespace clprobe
