#include "model/selection.h"

#include <fmt/format.h>

#include <algorithm>

#include "model/text.h"

namespace clprobe {

bool selects(std::string_view selector, const Platform& platform, const Device& device) {
  const std::string wanted = lower_case(trim(selector));
  if (const std::size_t colon = wanted.find(':'); colon != std::string::npos) {
    const auto platform_number = parse_number(wanted.substr(0, colon));
    const auto device_number = parse_number(wanted.substr(colon + 1));
    if (platform_number && device_number) {
      return device.id == fmt::format("{}:{}", *platform_number, *device_number);
    }
  }
  if (const auto type = from_name<DeviceType>(wanted)) {
    return *type == device_type(device.properties);
  }
  // A CPU driver gives the processor's maker as the vendor, so "amd" finds more than AMD's GPUs.
  return contains_ignoring_case(device.name, wanted) ||
         contains_ignoring_case(platform.name, wanted) ||
         contains_ignoring_case(device.properties.text("CL_DEVICE_VENDOR").value_or(""), wanted);
}

void select_devices(Report& report, const std::vector<std::string>& selectors) {
  if (selectors.empty()) return;
  report.options.devices = selectors;
  for (Platform& platform : report.platforms) {
    std::erase_if(platform.devices, [&](const Device& device) {
      const bool wanted = std::ranges::any_of(
          selectors, [&](const auto& text) { return selects(text, platform, device); });
      if (!wanted) {
        report.unselected.push_back({device.id, device.name, device_type(device.properties)});
      }
      return !wanted;
    });
  }
}

}  // namespace clprobe
