#include "clprobe/report.h"

#include <algorithm>

#include "model/lists.h"

namespace clprobe {
namespace {

template <class Pointer>
std::vector<Pointer> devices_of(auto& platforms) {
  std::vector<Pointer> devices;
  for (auto& platform : platforms) {
    for (auto& device : platform.devices) devices.push_back(&device);
  }
  return devices;
}

}  // namespace

const LimitResult* Device::limit(std::string_view probe) const {
  return find_in(limits, probe, &LimitResult::probe);
}

const FeatureResult* Device::feature(std::string_view probe) const {
  return find_in(features, probe, &FeatureResult::probe);
}

std::vector<Device*> Report::devices() { return devices_of<Device*>(platforms); }

std::vector<const Device*> Report::devices() const { return devices_of<const Device*>(platforms); }

std::vector<PlacedFinding> findings_worst_first(const Report& report) {
  std::vector<PlacedFinding> placed;
  placed.reserve(report.findings.size());
  for (const Finding& finding : report.findings) placed.push_back({nullptr, &finding});
  for (const Device* device : report.devices()) {
    for (const Finding& finding : device->findings) placed.push_back({device, &finding});
  }
  std::stable_sort(placed.begin(), placed.end(), [](const auto& a, const auto& b) {
    return a.finding->severity > b.finding->severity;
  });
  return placed;
}

}  // namespace clprobe
