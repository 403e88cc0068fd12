#pragma once

// From what was recorded to what the program needs.

#include <string>
#include <vector>

#include "clprobe/report.h"
#include "watch/records.h"

namespace clprobe {

// Which of a kernel's launches count: all, the unfinished ones or the finished ones.
using Launches = layout::Count layout::Maxima::*;

// The report must have it.
const Device& device_with_id(const Report& report, const std::string& id);

PassedAs kind_of(const RecordedArgument& argument);
std::vector<WatchedArgument> arguments_of(const RecordedKernel& kernel, Launches launches);
LaunchShape shape_of(const layout::Shape& shape);
// "in argument 1 (table)".
std::string in_argument(std::size_t index, const std::string& name);

Needs kernel_needs(const ProcessRecords& records, const RecordedKernel& kernel, Launches launches);
// Its memory and images.
Needs device_needs(const RecordedDevice& device);

// With its device's id.
FailedCall placed_call(const ProcessRecords& records, const RecordedCall& call);

// Fills in the devices, builds, kernels and failed calls. The devices must have been placed.
void add_needs(const ProcessRecords& records, bool with_source, Watch& watch);

}  // namespace clprobe
