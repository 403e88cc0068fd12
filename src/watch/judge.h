#pragma once

// Holds a program's needs against devices, with the checks of src/fit/fit.h.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "clprobe/report.h"
#include "fit/fit.h"
#include "model/units.h"
#include "watch/command.h"
#include "watch/records.h"

namespace clprobe {

// The devices that the program used, by id.
using UsedDevices = std::map<std::string, KnownDevice>;

// A paste or a report given with --for.
struct OtherMachine {
  std::string file;
  Report report;
};

// Fills in the targets and the problems.
void judge_needs(const UsedDevices& used, const std::vector<OtherMachine>& others, Watch& watch);

// Adds a problem for each kind of object that piled up unreleased.
void judge_leaks(const ProcessRecords& records, Watch& watch);

// Whether the device keeps the private memory of a whole group on one thread's stack.
inline bool has_thread_stacks(const KnownDevice& known) {
  return device_type(known.device->properties) == DeviceType::cpu;
}
inline constexpr std::uint64_t kLargeForStack = kMiB;

// What was under way in each process that did not end in good order, and what may be to blame.
std::vector<WatchedStop> explain_stops(const ProcessRecords& records, const CommandEnd& end,
                                       const UsedDevices& used);

}  // namespace clprobe
