#pragma once

#include <map>
#include <string>

#include "clprobe/report.h"
#include "drivers/session.h"

namespace clprobe {

struct Inventory {
  Report report;  // the selected devices' properties; no rules applied yet
  std::map<std::string, DeviceLocation> locations;  // by device id
};

// Lists each driver in a worker of its own, and all of them in one more, whose order gives the
// platforms the numbers that applications see. Platforms that it lacks come after.
Inventory list_devices(const RunOptions& options);

}  // namespace clprobe
