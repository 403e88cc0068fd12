#pragma once

// What several formats say, as plain text that is not yet escaped.

#include <string>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

struct Fact {
  std::string label;
  std::string value;  // empty if unknown
};
using Facts = std::vector<Fact>;

struct PlacedDevice {
  const Platform* platform;
  const Device* device;
};
std::vector<PlacedDevice> placed_devices(const Report& report);

// "0:0 NVIDIA H200".
std::string device_title(const Device& device);

bool has_probe_results(const Report& report);

// A sentence or two on where the figures come from, and whether anything was probed.
std::string provenance(const Report& report);

// The same few labels for every device.
Facts device_facts(const PlacedDevice& placed);

// The host, its drivers and the options of the run.
Facts machine_facts(const Report& report);

// What drivers and compilers printed when they failed; each value has several lines.
Facts driver_logs(const Report& report);
Facts probe_logs(const Device& device);

// One finding, told once for all the devices that have it.
struct MergedFinding {
  const Finding* finding;
  std::string place;  // "0:0 NVIDIA H200", "0:0, 0:1", or empty for no device
};
std::vector<MergedFinding> merged_findings(const Report& report);

// "1 error, 2 notes", or "none".
std::string finding_counts(const Report& report);

}  // namespace clprobe
