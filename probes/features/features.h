#pragma once

#include "kit.h"

namespace clprobe {

FeatureProbe smoke_probe();

}  // namespace clprobe
