#pragma once

// Small reports for the gate's tests.

#include <CL/cl.h>

#include <string>
#include <vector>

#include "clprobe/report.h"

namespace clprobe::gate_test {

struct DeviceSketch {
  std::string platform;
  std::string name;
  std::uint64_t type = CL_DEVICE_TYPE_GPU;
  std::string vendor = "Acme";
  std::uint64_t compute_units = 8;
  std::string platform_vendor;  // empty for the platform's name
  std::uint64_t bus = 0;        // zero for none
};

// Each device gets a platform of its own.
inline Report report_of(const std::vector<DeviceSketch>& sketches) {
  Report report;
  for (const DeviceSketch& sketch : sketches) {
    Platform platform{.name = sketch.platform};
    platform.properties.set("CL_PLATFORM_VENDOR", sketch.platform_vendor.empty()
                                                      ? sketch.platform
                                                      : sketch.platform_vendor);
    Device device{.id = std::to_string(report.platforms.size()) + ":0", .name = sketch.name};
    device.properties.set("CL_DEVICE_TYPE", sketch.type);
    device.properties.set("CL_DEVICE_VENDOR", sketch.vendor);
    device.properties.set("CL_DEVICE_MAX_COMPUTE_UNITS", sketch.compute_units);
    if (sketch.bus != 0) device.properties.set("CL_DEVICE_PCI_BUS_ID_NV", sketch.bus);
    platform.devices.push_back(device);
    report.platforms.push_back(platform);
  }
  return report;
}

}  // namespace clprobe::gate_test
