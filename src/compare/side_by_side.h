#pragma once

// Where any devices differ from each other, with what breaks programs first.

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

struct ComparedDevice {
  std::string file;
  std::string id;
  std::string name;
  std::string platform;
  std::string driver_version;
  bool probed = false;

  static void fields(auto& self, auto& field) {
    field("file", self.file);
    field("id", self.id);
    field("name", self.name);
    field("platform", self.platform);
    field("driver_version", self.driver_version);
    field("probed", self.probed);
  }
};

// All but the last can break a program.
enum class DifferenceKind { fault, finding, limit, feature, extension, property };
constexpr auto names_of(DifferenceKind /*tag*/) {
  return std::array{"fault", "finding", "limit", "feature", "extension", "property"};
}

struct DeviceDifference {
  DifferenceKind kind = DifferenceKind::property;
  std::string subject;
  std::vector<std::string> values;  // one for each device, in words; empty where it is unknown
  std::vector<bool> fails;          // beside the values

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("subject", self.subject);
    field("values", self.values);
  }
};

struct DeviceComparison {
  bool matters = false;  // some difference can break a program
  std::vector<ComparedDevice> devices;
  std::vector<DeviceDifference> differences;  // by kind, and then by impact

  static void fields(auto& self, auto& field) {
    field("matters", self.matters);
    field("devices", self.devices);
    field("differences", self.differences);
  }
};

// Each report comes with its file's name, and must have had today's rules applied. What one device
// does not tell is no difference, unless another fails there.
DeviceComparison compare_devices(const std::vector<std::pair<std::string, Report>>& reports);

}  // namespace clprobe
