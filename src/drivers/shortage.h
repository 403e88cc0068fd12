#pragma once

// A driver that the machine has starved of memory or disk fails like a broken one.

#include <optional>
#include <string>
#include <vector>

#include "clprobe/failure.h"

namespace clprobe {

struct Survey;

// What the machine lacks that would explain the failure, as a clause.
std::optional<std::string> shortage_behind(const Failure& failure);

// Under a cap on each process's memory, drivers crash or vanish while they start, and nothing tells
// that from a fault of their own. This turns such results into gaps in the surveys.
void excuse_capped_drivers(std::vector<Survey>& surveys);

// Whether a driver that says that the host has no memory may be right, even of a tiny trial.
bool host_is_short();

}  // namespace clprobe
