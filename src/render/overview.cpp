#include "render/overview.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "cases/registry.h"
#include "model/text.h"
#include "model/units.h"
#include "render/escape.h"

namespace clprobe {
namespace {

std::string option_words(const RunOptions& options) {
  std::string words;
  for (const std::string& device : options.devices) words += " -d " + device;
  for (const std::string& probe : options.probes) words += " --probe " + probe;
  for (const std::string& probe : options.skip) words += " --skip " + probe;
  if (options.memory_budget) words += " --memory-budget " + std::to_string(*options.memory_budget);
  if (options.deep) words += " --deep";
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

std::string device_title(const PlacedDevice& placed, std::size_t bytes) {
  const std::string_view whole_name = trim(placed.device->name);
  const std::string platform =
      shortened(trim(placed.platform->name),
                std::max(bytes * 2 / 5, bytes - std::min(bytes, whole_name.size())));
  const std::string name = shortened(whole_name, bytes - std::min(bytes * 2 / 5, platform.size()));
  return shortened(placed.device->id, 20) + " " + name +
         (platform.empty() ? "" : " (" + platform + ")");
}

std::string device_facts(const PlacedDevice& placed) {
  const Properties& properties = placed.device->properties;
  std::vector<std::string> facts;
  if (const DeviceType type = device_type(properties); type != DeviceType::unknown) {
    facts.emplace_back(name_of(type));
  }
  if (const auto version = opencl_version(properties)) facts.push_back("OpenCL " + version->text());
  if (const auto driver = properties.text("CL_DRIVER_VERSION")) {
    facts.push_back("driver " + shortened(trim(*driver), 200));
  }
  if (placed.platform->hidden) facts.emplace_back("hidden from applications");
  return join(facts, ", ");
}

bool has_probe_results(const Report& report) {
  return std::ranges::any_of(report.devices(),
                             [](const Device* device) { return is_probed(*device); });
}

bool is_narrowed(const Report& report) {
  return !report.unselected.empty() || !report.options.devices.empty();
}

std::vector<CaseResult> shown_cases(const FeatureResult& feature) {
  const std::vector<CaseResult>& cases = feature.cases;
  const auto was_run = [](const CaseResult& one) { return one.result != Support::not_run; };
  if (feature.result == Support::not_run ? !cases.empty() : std::ranges::any_of(cases, was_run)) {
    return cases;
  }
  return {{.id = feature.probe,
           .result = feature.result,
           .reason = feature.reason,
           .failure = feature.failure}};
}

bool is_worse(const Finding& one, const Finding& other) {
  return std::tie(one.severity, one.impact, one.harm) >
         std::tie(other.severity, other.impact, other.harm);
}

doc::Tone tone_of(Severity severity) {
  return std::array{doc::Tone::note, doc::Tone::warning, doc::Tone::error}.at(
      static_cast<std::size_t>(severity));
}

std::string severity_counts(const std::vector<Severity>& severities) {
  std::vector<std::string> parts;
  for (const Severity severity : {Severity::error, Severity::warning, Severity::note}) {
    const auto count = std::count(severities.begin(), severities.end(), severity);
    if (count == 0) continue;
    parts.push_back(
        quantity(static_cast<std::uint64_t>(count), fmt::format("{}s", name_of(severity))));
  }
  return join(parts, ", ");
}

doc::Code log_code(std::string_view log) {
  return {.text = join(code_lines(log), "\n"), .is_log = true};
}

doc::Blocks command_blocks(std::string purpose, std::string command) {
  return {doc::Paragraph{std::move(purpose)}, doc::Code{std::move(command), "sh"}};
}

doc::Blocks notices(const Report& report) {
  doc::Blocks blocks;
  if (!report.complete) {
    blocks.emplace_back(doc::Paragraph{"This report is incomplete.", doc::Tone::warning, true});
  }
  for (const std::string& remark : report.remarks) blocks.emplace_back(doc::Paragraph{remark});
  return blocks;
}

doc::Table machine_table(const Report& report) {
  doc::Table table;
  const auto add = [&](const std::string& label, const std::string& value) {
    if (!trim(value).empty()) table.rows.push_back({label, std::string(trim(value))});
  };
  add("System", report.host.os + " " + report.host.architecture);
  add("Loader", report.host.loader + " " + report.host.loader_error);
  for (const Driver& driver : report.drivers) {
    add("Driver", fmt::format("{}: {}{}{}{}", driver.library, name_of(driver.status),
                              driver.detail.empty() ? "" : "; ", driver.detail,
                              !driver.conflict           ? ""
                              : driver.conflict->ignored ? "; ignored by the loader"
                                                         : "; fails beside other drivers"));
  }
  for (const auto& [name, value] : report.host.variables) {
    add(name, value.empty() ? "(set and empty)" : value);
  }
  for (const auto& [name, value] : report.host.worker_variables)
    add(name, value + " (set by clprobe)");
  add("Layers", join(report.host.layers, ", "));
  add("Options", option_words(report.options));
  for (const UnselectedDevice& device : report.unselected) {
    add("Not selected", device.id + " " + device.name);
  }
  return table;
}

doc::Blocks in_columns(const doc::Table& table, Detail detail) {
  const std::size_t most = detail == Detail::wide ? 12 : 4;
  doc::Blocks tables;
  for (std::size_t first = 1; first < table.head.size(); first += most) {
    const auto part_of = [&](const doc::Row& row) {
      doc::Row part{row.front()};
      for (std::size_t i = first; i < std::min(first + most, row.size()); ++i) {
        part.push_back(row[i]);
      }
      return part;
    };
    doc::Table part{.head = part_of(table.head), .searchable = table.searchable};
    for (const doc::Row& row : table.rows) part.rows.push_back(part_of(row));
    tables.emplace_back(std::move(part));
  }
  return tables;
}

}  // namespace clprobe
