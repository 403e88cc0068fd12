#pragma once

// Which device of one report is which device of another. Positions change with the load order, and
// names and vendor ids with driver updates, so no single field identifies a device.

#include <map>
#include <string>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

struct DeviceRef {
  const Platform* platform = nullptr;
  const Device* device = nullptr;
  bool left_out = false;  // -d left it out: only its position, name and type are known
};

// A report's devices, with stand-ins for those that -d left out. The report must outlive it.
class DeviceList {
 public:
  explicit DeviceList(const Report& report);
  DeviceList(const DeviceList&) = delete;
  DeviceList& operator=(const DeviceList&) = delete;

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
std::vector<DevicePair> match_devices(const DeviceList& before, const DeviceList& after);

// For each live device, by id, its entry in the saved report. Limits belong to one driver on one
// device, so an entry counts only with the same name and driver version, and if it was probed.
std::map<std::string, const Device*> audited_twins(const Report& live, const Report& saved);

}  // namespace clprobe
