#pragma once

#include <string>

#include "clprobe/failure.h"
#include "clprobe/properties.h"
#include "clprobe/trial.h"

namespace clprobe {

// The part of a reproducer that is particular to its fault. frame.c.in has the rest.
struct ReproCode {
  std::string definitions;
  std::string calls;  // for the end of main()
};

// The calls that a worker makes for the trial, in its order, less its queries and releases.
// `failure` decides what else is worth printing, such as the build log.
ReproCode trial_code(const Trial& trial, const Properties& device, const Failure& failure);

}  // namespace clprobe
