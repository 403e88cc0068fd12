#pragma once

#include "audit/lane.h"
#include "clprobe/probe.h"

namespace clprobe {

LimitResult run_limit_probe(const LimitProbe& probe, Lane& lane);
FeatureResult run_feature_probe(const FeatureProbe& probe, Lane& lane);

}  // namespace clprobe
