#pragma once

// A driver that is short of memory or disk fails like a broken one.

#include <cstdint>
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

// Whether the failure of a trial that holds `bytes` says only that the device's memory is taken.
// Intel's driver says so with the codes for resources and for host memory. In a small trial those
// are what an exceeded limit returns.
bool is_memory_refusal(const Failure& failure, std::uint64_t bytes);

// Whether a driver that says that the host has no memory may be right, even of a tiny trial.
bool host_is_short();

}  // namespace clprobe
