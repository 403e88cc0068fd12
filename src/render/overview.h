#pragma once

// The parts that several views share.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"
#include "render/views.h"

namespace clprobe {

struct PlacedDevice {
  const Platform* platform;
  const Device* device;
};
std::vector<PlacedDevice> placed_devices(const Report& report);

// "0:0 llvmpipe (Clover)", with its names cut to about `bytes`.
std::string device_title(const PlacedDevice& placed, std::size_t bytes = 300);

// "cpu, OpenCL 3.0, driver 3.1".
std::string device_facts(const PlacedDevice& placed);

bool has_probe_results(const Report& report);

// Whether -d may have left a platform without its devices.
bool is_narrowed(const Report& report);

// The feature's cases, or itself as one case where neither the report nor this release has any.
std::vector<CaseResult> shown_cases(const FeatureResult& feature);

// Whether a plain `check` fails on it.
inline bool is_grave(const Finding& finding) {
  return finding.impact == Impact::common && finding.severity > Severity::note;
}

// By severity, then by impact, then by harm.
bool is_worse(const Finding& one, const Finding& other);

doc::Tone tone_of(Severity severity);

// "1 error, 2 notes", or an empty string.
std::string severity_counts(const std::vector<Severity>& severities);

// What a driver printed.
doc::Code log_code(std::string_view log);

// A command to copy, under what it is for.
doc::Blocks command_blocks(std::string purpose, std::string command);

// That the report is incomplete, and its remarks.
doc::Blocks notices(const Report& report);

// The host, its drivers and the options of the run.
doc::Table machine_table(const Report& report);

// A table with a column for each device after the first, as several if there is no room for one.
doc::Blocks in_columns(const doc::Table& table, Detail detail);

}  // namespace clprobe
