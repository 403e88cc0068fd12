#include "clprobe/report.h"

#include <algorithm>

namespace clprobe {
namespace {

template <class Result>
const Result* result_of(const std::vector<Result>& results, std::string_view probe) {
  const auto found = std::find_if(results.begin(), results.end(),
                                  [&](const Result& result) { return result.probe == probe; });
  return found == results.end() ? nullptr : &*found;
}

template <class Pointer>
std::vector<Pointer> devices_of(auto& platforms) {
  std::vector<Pointer> devices;
  for (auto& platform : platforms) {
    for (auto& device : platform.devices) devices.push_back(&device);
  }
  return devices;
}

}  // namespace

const LimitResult* Device::limit(std::string_view probe) const { return result_of(limits, probe); }

const FeatureResult* Device::feature(std::string_view probe) const {
  return result_of(features, probe);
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
