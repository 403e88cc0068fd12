#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "audit/card.h"
#include "clprobe/options.h"
#include "clprobe/report.h"
#include "drivers/session.h"
#include "system/progress.h"

namespace clprobe {

using WorkerVariables = std::map<std::string, std::string>;

// How many workers the memory of the host and of the device has room for.
std::uint64_t workers_that_fit(const Properties& device);

// What to set for several workers on one device, so that their contexts are quick to make.
WorkerVariables light_contexts();

// How many steps of progress the device's audit has.
std::size_t job_count(const Device& device, const RunOptions& options);

// Adds the selected probes' results to the device, and the properties that need a context.
// `cores` is this device's share of the host's processors. Returns the variables that it set for
// its workers.
WorkerVariables audit_device(Device& device, const DeviceLocation& location, Card& card,
                             const RunOptions& options, unsigned cores, ProgressLine& progress);

// Opens the session if need be. A failure is recorded as that of a query.
void add_image_formats(Device& device, DeviceSession& session);

}  // namespace clprobe
