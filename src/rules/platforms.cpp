// What a platform must report, and how its extensions relate to those of its devices.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/text.h"
#include "model/units.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

std::set<std::string> extension_set(const Properties& properties) {
  const std::vector<std::string> names = extensions(properties);
  return {names.begin(), names.end()};
}

// Those that every device has.
std::set<std::string> shared_extensions(const Platform& platform) {
  std::set<std::string> shared = extension_set(platform.devices.front().properties);
  for (const Device& device : platform.devices) {
    const std::set<std::string> own = extension_set(device.properties);
    std::erase_if(shared, [&](const std::string& name) { return !own.contains(name); });
  }
  return shared;
}

// Up to 2.0. Which of a vendor's names belong to the platform alone cannot be known.
void check_listed_reach_devices(Inspection& at) {
  const std::set<std::string> shared = shared_extensions(at.platform);
  std::vector<std::string> lacking;
  for (const std::string& name : extensions(at.properties)) {
    const bool for_devices = name.starts_with("cl_khr_") && !name.starts_with("cl_khr_icd");
    if (for_devices && !shared.contains(name)) lacking.push_back(name);
  }
  if (lacking.empty()) return;
  at.cite("inconsistent-values", "CL_PLATFORM_EXTENSIONS",
          fmt::format("CL_PLATFORM_EXTENSIONS has {}, which {} allows only if every device has it",
                      join(lacking, ", "), at.edition()));
}

// From 2.1.
void check_shared_are_listed(Inspection& at) {
  if (!at.text("EXTENSIONS") || !at.has_whole_lists()) return;
  std::set<std::string> unlisted = shared_extensions(at.platform);
  for (const std::string& name : extensions(at.properties)) unlisted.erase(name);
  if (unlisted.empty()) return;
  at.cite("short-platform-extensions", "CL_PLATFORM_EXTENSIONS",
          fmt::format("CL_PLATFORM_EXTENSIONS leaves out {} that all its devices have",
                      quantity(unlisted.size(), "extensions")),
          Severity::note);
}

bool knows_every_device(const Inspection& at) {
  const auto& devices = at.platform.devices;
  return at.report.complete && !devices.empty() &&
         !at.report_index.has_unselected_devices(at.platform) &&
         std::ranges::all_of(devices, [](const Device& device) {
           return device.properties.text("CL_DEVICE_EXTENSIONS").has_value();
         });
}

}  // namespace

void inspect_platform(Inspection& at) {
  if (at.within({2, 1}, {2, 2}) && at.number("HOST_TIMER_RESOLUTION") == 0) {
    at.cite("missing-capability", "CL_PLATFORM_HOST_TIMER_RESOLUTION",
            fmt::format("{}; {} requires a host timer", at.stated("HOST_TIMER_RESOLUTION"),
                        at.edition()));
  }
  if (!knows_every_device(at)) return;
  if (at.within({1, 0}, {2, 0})) check_listed_reach_devices(at);
  if (at.since({2, 1})) check_shared_are_listed(at);
}

}  // namespace clprobe
