#include "import/dump.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "catalog/properties.h"
#include "import/values.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

// `clinfo -A` also asks what the device never offered, and such an error is no fault. Nor is a
// test kernel that does not build on a device without a compiler.
std::vector<FailedQuery> owed_failures(Reading& reading) {
  std::vector<FailedQuery> owed;
  std::set<const PropertyInfo*> seen;
  for (FailedQuery& failed : reading.failed_queries) {
    const PropertyInfo* info = find_property(failed.property);
    const bool needs_compiler = info->has(kOfKernel) && failed.failure.call != "clCreateContext";
    if (needs_compiler && reading.properties.flag("CL_DEVICE_COMPILER_AVAILABLE") != true) continue;
    if (seen.insert(info).second && !info->has(kMayFail) &&
        reading.properties.find(info->name) == nullptr && is_available(*info, reading.properties)) {
      owed.push_back(std::move(failed));
    }
  }
  return owed;
}

template <class Record>
Record record_of(Scope scope, Reading& reading) {
  Record record;
  add_aliases(scope, reading.properties);
  record.failed_queries = owed_failures(reading);
  record.properties = std::move(reading.properties);
  return record;
}

std::string name_of_platform(const Platform& platform) {
  return platform.properties.text("CL_PLATFORM_NAME").value_or("unnamed platform");
}

// For each listed platform, the index of its section, or the number of sections if it has none.
// Names may repeat, and where the start is cut off the first platform may lack its name.
std::vector<std::size_t> section_indices(const Dump& dump) {
  std::multimap<std::optional<std::string>, std::size_t> free;
  for (const DeviceSection& section : dump.sections)
    free.emplace(section.platform_name, free.size());
  const std::size_t none = dump.sections.size();
  std::vector<std::size_t> indices;
  for (const Reading& platform : dump.platforms) {
    const auto name = platform.properties.text("CL_PLATFORM_NAME");
    auto found = free.lower_bound(name);
    if (found == free.end() || found->first != name) found = free.begin();
    const bool fits = name && found != free.end() && found->first.value_or(*name) == *name;
    indices.push_back(fits ? found->second : none);
    if (fits) free.erase(found);
  }
  if (!indices.empty() && !dump.platforms[0].properties.text("CL_PLATFORM_NAME")) {
    const std::size_t next = indices.size() > 1 ? indices[1] : none;
    if (next > 0 && !contains(indices, next - 1)) indices[0] = next - 1;
  }
  return indices;
}

std::vector<Platform> platforms_of(Dump& dump) {
  const std::vector<std::size_t> indices = section_indices(dump);
  std::vector<Platform> platforms(dump.sections.size());
  for (std::size_t i = 0; i < indices.size(); ++i) {
    Platform& place =
        indices[i] < dump.sections.size() ? platforms[indices[i]] : platforms.emplace_back();
    place = platform_of(std::move(dump.platforms[i]));
  }
  for (std::size_t p = 0; p < dump.sections.size(); ++p) {
    DeviceSection& section = dump.sections[p];
    if (section.platform_name)
      platforms[p].properties.set("CL_PLATFORM_NAME", *section.platform_name);
    for (DumpedDevice& device : section.devices) {
      platforms[p].devices.push_back(device_of(std::move(device), p, platforms[p].devices.size()));
    }
  }
  for (Platform& platform : platforms) platform.name = name_of_platform(platform);
  return platforms;
}

std::vector<std::string> cut_remarks(const Dump& dump) {
  std::vector<std::string> remarks;
  if (dump.lacks_start()) {
    remarks.emplace_back(
        "The dump is cut off at its start: what it lacks is unknown, and its devices may have had "
        "other numbers.");
  }
  if (dump.lacks_devices()) {
    remarks.emplace_back(dump.has_ending
                             ? "Rows are cut out of the dump: what it lacks is unknown."
                             : "The dump is cut off at its end: what it lacks is unknown.");
    if (dump.was_interrupted) remarks.emplace_back(kInterruptedClinfo);
  }
  return remarks;
}

}  // namespace

Platform platform_of(Reading reading) {
  auto platform = record_of<Platform>(Scope::platform, reading);
  platform.name = name_of_platform(platform);
  return platform;
}

Device device_of(DumpedDevice dumped, std::size_t platform, std::size_t index) {
  auto device = record_of<Device>(Scope::device, dumped);
  device.rounded = std::move(dumped.rounded);
  device.id = fmt::format("{}:{}", platform, index);
  // AMD's clinfo prints the name near the end, and the board's name near the start.
  device.name = device.properties.text("CL_DEVICE_NAME")
                    .value_or(device.properties.text("CL_DEVICE_BOARD_NAME_AMD").value_or(""));
  if (device.name.empty()) device.name = "unnamed device";
  return device;
}

std::string unread_remark(const std::vector<std::string>& labels) {
  constexpr std::size_t kNamed = 8;
  const std::set<std::string> distinct(labels.begin(), labels.end());
  std::vector<std::string> named(distinct.begin(), distinct.end());
  named.resize(std::min(named.size(), kNamed));
  return fmt::format(
      "Left out as not understood: {}{}.", join(named, "; "),
      distinct.size() > kNamed ? fmt::format("; {} more", distinct.size() - kNamed) : "");
}

bool Dump::store(Reading& reading, std::string_view name, std::string_view text) {
  if (const auto placeholder = parse_placeholder(text)) {
    const PropertyInfo* info =
        find_property(placeholder->query.empty() ? name : placeholder->query);
    if (info != nullptr && placeholder->code) {
      const char* query = info->scope == Scope::platform ? "clGetPlatformInfo" : "clGetDeviceInfo";
      const std::string call = placeholder->call.empty() ? query : placeholder->call;
      reading.failed_queries.push_back(
          {std::string(info->name), {.call = call, .code = placeholder->code}});
    }
    return true;
  }
  auto value = parse_clinfo_value(name, text);
  if (value && reading.properties.find(name) == nullptr) {
    reading.properties.set(name, std::move(*value));
  }
  return value.has_value();
}

bool Dump::has_devices() const {
  return std::ranges::any_of(sections,
                             [](const DeviceSection& section) { return !section.devices.empty(); });
}

// Without its first line, a dump still lacks nothing if every platform is listed from its first
// row on: the name, or in AMD's layout the profile.
bool Dump::lacks_start() const {
  if (platform_count) return false;
  return platforms.empty() || platforms.size() < sections.size() ||
         !platforms[0].properties.text("CL_PLATFORM_NAME") ||
         !platforms[0].properties.text("CL_PLATFORM_PROFILE");
}

bool Dump::lacks_devices() const {
  if (ends_inside_row || sections.size() < platform_count.value_or(platforms.size())) return true;
  for (const DeviceSection& section : sections) {
    if (section.devices.size() < section.device_count.value_or(has_ending ? 0 : 1)) return true;
    for (const DumpedDevice& device : section.devices) {
      if (!device.has_last_row) return true;
    }
  }
  if (has_ending || sections.empty() || sections.back().devices.empty()) return false;
  // A clinfo that prints versions as numbers ends with the extensions' versions.
  const Properties& last = sections.back().devices.back().properties;
  return last.find("CL_DEVICE_NUMERIC_VERSION") != nullptr &&
         last.find("CL_DEVICE_EXTENSIONS_WITH_VERSION") == nullptr;
}

Report report_of_dumps(std::vector<Dump> dumps) {
  const auto rank = [](const Dump& dump) {
    return std::pair(dump.has_devices(), !dump.lacks_start() && !dump.lacks_devices());
  };
  const auto best = std::ranges::max_element(dumps.rbegin(), dumps.rend(), {}, rank);
  Dump& dump = *best;

  Report report{.source = Source::imported, .remarks = cut_remarks(dump)};
  report.complete = report.remarks.empty();
  if (dumps.size() > 1) {
    report.remarks.push_back(fmt::format(
        "The file holds {} runs of clinfo, and this is run {}. Split the file to see another.",
        grouped(dumps.size()), grouped(dumps.rend() - best)));
  }
  if (dump.platform_count == 0) report.remarks.emplace_back("clinfo found no OpenCL platform.");
  if (!dump.unread.empty()) report.remarks.push_back(unread_remark(dump.unread));
  report.host.loader = trim(dump.loader.properties.text("CL_ICDL_NAME").value_or("") + " " +
                            dump.loader.properties.text("CL_ICDL_VERSION").value_or(""));
  report.platforms = platforms_of(dump);
  return report;
}

}  // namespace clprobe
