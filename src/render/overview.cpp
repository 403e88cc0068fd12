#include "render/overview.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "model/text.h"
#include "model/units.h"
#include "render/escape.h"

namespace clprobe {
namespace {

void add_known(Facts& facts, std::string label, std::string_view value) {
  if (!trim(value).empty()) facts.push_back({std::move(label), std::string(trim(value))});
}

std::string driver_state(const Driver& driver) {
  std::vector<std::string> parts{std::string(name_of(driver.status))};
  if (!driver.detail.empty()) parts.push_back(driver.detail);
  if (driver.conflict) parts.emplace_back("fails beside other drivers");
  return driver.library + ": " + join(parts, "; ");
}

std::string option_words(const RunOptions& options) {
  std::string words;
  for (const std::string& device : options.devices) words += " -d " + device;
  for (const std::string& probe : options.probes) words += " --probe " + probe;
  for (const std::string& probe : options.skip) words += " --skip " + probe;
  if (options.memory_budget) words += " --memory-budget " + std::to_string(*options.memory_budget);
  if (options.beyond) words += " --beyond";
  if (options.thorough) words += " --thorough";
  return words;
}

}  // namespace

std::vector<PlacedDevice> placed_devices(const Report& report) {
  std::vector<PlacedDevice> placed;
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) placed.push_back({&platform, &device});
  }
  return placed;
}

std::string device_title(const Device& device) {
  return shortened(device.id, 20) + " " + shortened(trim(device.name), 200);
}

bool has_probe_results(const Report& report) {
  const std::vector<const Device*> devices = report.devices();
  return std::any_of(devices.begin(), devices.end(), [](const Device* device) {
    return !device->limits.empty() || !device->features.empty();
  });
}

std::string provenance(const Report& report) {
  std::string origin = fmt::format(
      "{} {} {}.",
      report.source == Source::imported ? "Imported from clinfo's output by" : "Made by",
      report.tool.name, report.tool.version);
  if (!has_probe_results(report) && !report.devices().empty()) {
    origin += " Nothing was probed: every figure is what the driver claims.";
  }
  return origin;
}

Facts device_facts(const PlacedDevice& placed) {
  const Properties& properties = placed.device->properties;
  const DeviceType type = device_type(properties);
  const auto version = opencl_version(properties);
  const auto memory = properties.number("CL_DEVICE_GLOBAL_MEM_SIZE");
  return {{"Type", type == DeviceType::unknown ? "" : std::string(name_of(type))},
          {"Platform",
           placed.platform->name + (placed.platform->hidden ? " (hidden from applications)" : "")},
          {"OpenCL", version ? version->text() : ""},
          {"Driver", std::string(trim(properties.text("CL_DRIVER_VERSION").value_or("")))},
          {"Memory", memory ? scaled_bytes(*memory) : ""}};
}

Facts machine_facts(const Report& report) {
  Facts facts;
  add_known(facts, "System", report.host.os + " " + report.host.architecture);
  add_known(facts, "ICD loader", report.host.loader + " " + report.host.loader_error);
  for (const Driver& driver : report.drivers) add_known(facts, "Driver", driver_state(driver));
  for (std::size_t i = 0; i < report.platforms.size(); ++i) {
    const Platform& platform = report.platforms[i];
    add_known(facts, fmt::format("Platform {}", i),
              platform.name +
                  (platform.devices.empty() && report.unselected.empty() ? " (no devices)" : ""));
  }
  for (const auto& [name, value] : report.host.variables) {
    add_known(facts, "Variable", fmt::format("{}={}", name, value));
  }
  add_known(facts, "Options", option_words(report.options));
  for (const UnselectedDevice& device : report.unselected) {
    add_known(facts, "Not selected", device.id + " " + device.name);
  }
  return facts;
}

Facts driver_logs(const Report& report) {
  Facts logs;
  for (const Driver& driver : report.drivers) add_known(logs, driver.library, driver.log);
  return logs;
}

Facts probe_logs(const Device& device) {
  Facts logs;
  const auto add_logs = [&](const auto& results) {
    for (const auto& result : results) {
      if (result.failure) add_known(logs, result.probe + " on " + device.id, result.failure->log);
    }
  };
  add_logs(device.limits);
  add_logs(device.features);
  return logs;
}

std::vector<MergedFinding> merged_findings(const Report& report) {
  using Text = std::string_view;
  std::vector<MergedFinding> groups;
  std::map<std::tuple<Text, Text, Text>, std::size_t> indices;
  std::vector<std::vector<const Device*>> devices;
  for (const auto& [device, finding] : findings_worst_first(report)) {
    const std::size_t index =
        indices.try_emplace({finding->id, finding->subject, finding->message}, groups.size())
            .first->second;
    if (index == groups.size()) groups.push_back({finding, ""});
    devices.resize(groups.size());
    if (device != nullptr) devices[index].push_back(device);
  }
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const Device* device : devices[i]) {
      groups[i].place += groups[i].place.empty() ? "" : ", ";
      groups[i].place += devices[i].size() == 1 ? device_title(*device) : device->id;
    }
  }
  return groups;
}

std::string finding_counts(const Report& report) {
  std::map<Severity, std::uint64_t, std::greater<>> counts;
  for (const PlacedFinding& placed : findings_worst_first(report))
    ++counts[placed.finding->severity];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [severity, count] : counts) {
    parts.push_back(quantity(count, fmt::format("{}s", name_of(severity))));
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

}  // namespace clprobe
