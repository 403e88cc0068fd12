#pragma once

// Running limits (limit_runs.cpp) and cases (case_runs.cpp) on a lane.

#include "audit/lane.h"
#include "cases/batches.h"
#include "cases/results.h"
#include "clprobe/probe.h"

namespace clprobe {

LimitResult run_limit_probe(const LimitProbe& probe, Lane& lane);

// A batch that fails is split until the case to blame stands alone.
CaseRuns run_batch(const Batch& batch, Lane& lane);

// Every case of the probe that the device supports, whatever the options select.
FeatureResult run_feature_probe(const FeatureProbe& probe, Lane& lane);

}  // namespace clprobe
