#pragma once

// Which device of one report is which device of another. Positions change with the load order, and
// names and vendor ids with driver updates, so no single field identifies a device.

#include <vector>

#include "clprobe/report.h"

namespace clprobe {

struct DeviceRef {
  const Platform* platform = nullptr;
  const Device* device = nullptr;
  bool left_out = false;  // -d left it out: only its position, name and type are known
};

// A report's devices, with stand-ins for those that -d left out. The report must outlive it.
class Roster {
 public:
  explicit Roster(const Report& report);
  Roster(const Roster&) = delete;
  Roster& operator=(const Roster&) = delete;

  const std::vector<DeviceRef>& all() const { return all_; }

 private:
  std::vector<Device> stand_ins_;
  std::vector<DeviceRef> all_;
};

// A device that only one report has leaves the other side null.
struct DevicePair {
  const DeviceRef* before = nullptr;
  const DeviceRef* after = nullptr;
};

// The devices of `after` in their order, then those that only `before` has.
std::vector<DevicePair> match_devices(const Roster& before, const Roster& after);

}  // namespace clprobe
