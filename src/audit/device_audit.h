#pragma once

#include <cstddef>

#include "audit/card.h"
#include "clprobe/options.h"
#include "clprobe/report.h"
#include "drivers/session.h"
#include "system/progress.h"

namespace clprobe {

std::size_t selected_probe_count(const RunOptions& options);

// Adds the selected probes' results to the device, and the properties that need a context.
// `cores` is this device's share of the host's processors.
void audit_device(Device& device, const DeviceLocation& location, Card& card,
                  const RunOptions& options, unsigned cores, ProgressLine& progress);

// Opens the session if need be. A failure is recorded as that of a query.
void add_image_formats(Device& device, DeviceSession& session);

}  // namespace clprobe
