#pragma once

// Trying the limits that are suspected of a crash, so that the user need not run an audit.

#include <map>
#include <string>
#include <vector>

#include "drivers/inventory.h"
#include "watch/judge.h"

namespace clprobe {

// Runs a probe for each of the first two suspects that no audit has tried, if that is safe, and
// adds its result to the inventory's device. Returns what is then known of those devices, by id.
std::map<std::string, Device> probe_suspects(const std::vector<WatchedStop>& stops,
                                             const UsedDevices& used, Inventory& inventory);

}  // namespace clprobe
