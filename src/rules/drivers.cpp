// Drivers that could not be listed, alone or beside the others.

#include <fmt/format.h>

#include "catalog/findings.h"
#include "model/text.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

Finding failed_driver(const Driver& driver) {
  const std::string who = driver.origin.empty()
                              ? driver.library
                              : fmt::format("{} (from {})", driver.library, driver.origin);
  if (driver.status == DriverStatus::load_failed) {
    return make_finding("driver-load-failed", driver.library, Severity::warning,
                        fmt::format("{} does not load: {}.", who, driver.detail));
  }
  Finding finding = make_finding(
      driver.status == DriverStatus::crash ? "driver-crash" : "driver-hang", driver.library,
      Severity::error, fmt::format("{} could not list its devices: {}.", who, driver.detail));
  finding.output = last_words(driver.log);
  return finding;
}

Finding conflicting_driver(const Driver& driver) {
  const Conflict& conflict = *driver.conflict;
  if (conflict.ignored) {
    return make_finding(
        "driver-ignored", driver.library, Severity::warning,
        fmt::format("{} works, but applications do not get its devices{}{}.", driver.library,
                    conflict.detail.empty() ? "" : ": ", conflict.detail));
  }
  const std::string company =
      conflict.with.empty() ? "when every driver is loaded" : "beside " + join(conflict.with, ", ");
  std::string outcome =
      conflict.failure ? describe(*conflict.failure) : "applications do not get its devices";
  if (!conflict.detail.empty()) outcome += fmt::format(" ({})", conflict.detail);
  Finding finding = make_finding(
      "driver-conflict", driver.library, conflict.failure ? Severity::error : Severity::warning,
      fmt::format("{} works alone, but {} {}.", driver.library, company, outcome));
  if (conflict.failure) finding.output = last_words(conflict.failure->log);
  return finding;
}

}  // namespace

std::string last_words(const std::string& log) { return tail(log, 240); }

Finding nothing_selected(const Report& report) {
  std::vector<std::string> devices;
  devices.reserve(report.unselected.size());
  for (const UnselectedDevice& device : report.unselected) {
    devices.push_back(fmt::format("{} {} ({})", device.id, device.name, name_of(device.type)));
  }
  return make_finding("no-matching-device", "devices", Severity::warning,
                      fmt::format("No device matches -d {}. The devices are: {}.",
                                  join(report.options.devices, " or "), join(devices, "; ")));
}

std::vector<Finding> judge_drivers(const Report& report) {
  std::vector<Finding> findings;
  for (const Driver& driver : report.drivers) {
    if (driver.status != DriverStatus::ok) findings.push_back(failed_driver(driver));
    if (driver.conflict) findings.push_back(conflicting_driver(driver));
  }
  if (report.devices().empty() && !report.unselected.empty()) {
    findings.push_back(nothing_selected(report));
  }
  return findings;
}

}  // namespace clprobe
