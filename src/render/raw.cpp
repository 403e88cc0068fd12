#include "render/raw.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "catalog/value_text.h"
#include "model/lists.h"
#include "model/text.h"
#include "render/overview.h"

namespace clprobe {
namespace {

constexpr std::size_t kRawNameWidth = 48;

std::string raw_line(std::string_view prefix, std::string_view name, std::string_view value) {
  return fmt::format("{}{}  {}\n", prefix, pad_right(name, kRawNameWidth), printable(value));
}

// Where clinfo departs from the table: it gives Intel's and Arm's ids and masks in decimal, and
// shows one floating-point bit only for single precision, where it is defined.
std::string raw_value(const PropertyInfo& info, const Value& value) {
  const auto* number = std::get_if<std::uint64_t>(&value);
  if (number == nullptr) return raw_text(info, value);
  if (info.has(kHex) && (info.name.ends_with("_INTEL") || info.name.ends_with("_ARM")))
    return std::to_string(*number);
  if (info.name == "CL_DEVICE_HALF_FP_CONFIG" || info.name == "CL_DEVICE_DOUBLE_FP_CONFIG") {
    return raw_text(info, *number & ~std::uint64_t{CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT});
  }
  return raw_text(info, value);
}

std::string raw_failure(const FailedQuery& query) {
  const Failure& failure = query.failure;
  const std::string what =
      failure.code ? fmt::format("error {}", *failure.code) : std::string(name_of(failure.kind));
  return fmt::format("<clprobe: get {} : {}>", query.property, what);
}

// A query gets one line, so that a script's grep finds what it would in clinfo's output: under
// clinfo's name for it, or else under the alias that a pattern asks for. Empty for no line.
std::string_view raw_name(const PropertyInfo& info, const Properties& properties,
                          const std::vector<std::string>& patterns) {
  std::vector<std::string_view> names{info.name};
  for (const PropertyAlias& alias : property_aliases()) {
    if (alias.main_name != info.name || !is_available(alias.since, properties)) continue;
    const bool renamed = alias.name == "CL_DEVICE_QUEUE_ON_HOST_PROPERTIES";
    names.insert(renamed ? names.begin() : names.end(), alias.name);
  }
  for (const std::string_view name : names) {
    for (const std::string& pattern : patterns) {
      // Only its end selects an alias, or MAX_WORK_GROUP_SIZE would bring MAX_WORK_GROUP_SIZES.
      const std::size_t skipped = name.size() - std::min(name.size(), pattern.size());
      if (matches_property(name.substr(name == names.front() ? 0 : skipped), pattern)) return name;
    }
  }
  return patterns.empty() ? names.front() : "";
}

std::string raw_properties(std::string_view prefix, Scope scope, const Properties& properties,
                           const std::vector<FailedQuery>& failed,
                           const std::vector<std::string>& patterns) {
  std::string out;
  for (const PropertyInfo& info : property_table(scope)) {
    const std::string_view name = raw_name(info, properties, patterns);
    if (name.empty() || info.type == PropertyType::handle) continue;
    const FailedQuery* failure = find_where(
        failed, [&](const FailedQuery& query) { return find_property(query.property) == &info; });
    if (const Value* value = properties.find(info.name)) {
      out += raw_line(prefix, "  " + std::string(name), raw_value(info, *value));
    } else if (failure != nullptr) {
      out += raw_line(prefix, "  " + std::string(name), raw_failure(*failure));
    }
  }
  return out;
}

std::string icd_suffix(const Platform& platform, std::size_t number) {
  return printable(
      platform.properties.text("CL_PLATFORM_ICD_SUFFIX_KHR").value_or(fmt::format("P{}", number)));
}

std::string number_in_platform(const Device& device) {
  return printable(device.id.substr(device.id.find(':') + 1));
}

std::vector<std::size_t> shown_platforms(const Report& report) {
  std::vector<std::size_t> numbers;
  for (std::size_t number = 0; number < report.platforms.size(); ++number) {
    if (!is_narrowed(report) || !report.platforms[number].devices.empty())
      numbers.push_back(number);
  }
  return numbers;
}

std::string raw_devices(const Report& report, std::size_t number,
                        const std::vector<std::string>& patterns) {
  std::size_t widest = 0;
  for (const std::size_t other : shown_platforms(report)) {
    widest = std::max(widest, display_width(icd_suffix(report.platforms[other], other)));
  }
  const Platform& platform = report.platforms[number];
  const auto prefix = [&](std::string_view which) {
    return pad_right(fmt::format("[{}/{}]", icd_suffix(platform, number), which), widest + 6);
  };
  std::string out;
  if (patterns.empty()) {
    out += raw_line(prefix("*"), "  CL_PLATFORM_NAME", platform.name);
    if (!is_narrowed(report)) {
      out += raw_line(prefix("*"), "#DEVICES", std::to_string(platform.devices.size()));
    }
  }
  for (const Device& device : platform.devices) {
    const std::string lead = prefix(number_in_platform(device));
    out += raw_properties(lead, Scope::device, device.properties, device.failed_queries, patterns);
    if (!patterns.empty()) continue;
    for (const ImageFormats& list : device.image_formats) {
      out += raw_line(lead, "#IMAGE_FORMATS",
                      join({list.image_type, list.access, join(list.formats, " ")}, " "));
    }
  }
  return out;
}

// A loader that describes itself is recorded as its name and then its version.
std::string raw_loader(const std::string& loader, const std::vector<std::string>& patterns) {
  const std::size_t space = loader.rfind(' ');
  if (space == std::string::npos) return "";
  const std::array values{loader.substr(0, space), loader.substr(space + 1)};
  if (!parse_version(replace_all(values[1], "v", ""))) return "";
  std::string out;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const std::string_view name = kLoaderProperties.at(i);
    const auto matches = [&](const std::string& pattern) {
      return matches_property(name, pattern);
    };
    if (patterns.empty() || std::ranges::any_of(patterns, matches)) {
      out += raw_line("[OCLICD/*] ", "  " + std::string(name), values.at(i));
    }
  }
  return out;
}

}  // namespace

std::string render_device_list(const Report& report, bool raw) {
  std::string out;
  for (const std::size_t number : shown_platforms(report)) {
    const Platform& platform = report.platforms[number];
    out += fmt::format("{}{}: {}\n", raw ? "" : "Platform #", number, printable(platform.name));
    for (const Device& device : platform.devices) {
      const char branch = &device == &platform.devices.back() ? '`' : '+';
      out += raw ? fmt::format("{}.", number) : fmt::format(" {}-- Device #", branch);
      out += fmt::format("{}: {}\n", number_in_platform(device), printable(device.name));
    }
  }
  return out;
}

std::string render_raw(const Report& report, const std::vector<std::string>& patterns) {
  const bool whole = patterns.empty() && !is_narrowed(report);
  const std::string_view gap = whole ? "\n" : "";
  std::string out =
      whole ? raw_line("", "#PLATFORMS", std::to_string(report.platforms.size())) : "";
  for (const std::size_t number : shown_platforms(report)) {
    if (patterns.empty() && !whole) break;
    const Platform& platform = report.platforms[number];
    out +=
        raw_properties("", Scope::platform, platform.properties, platform.failed_queries, patterns);
    out += gap;
  }
  for (const std::size_t number : shown_platforms(report)) {
    out += raw_devices(report, number, patterns);
    out += gap;
  }
  return patterns.empty() && !whole ? out : out + raw_loader(report.host.loader, patterns);
}

bool matches_property(std::string_view name, std::string_view pattern) {
  return contains_ignoring_case(name, replace_all(pattern, "-", "_"));
}

}  // namespace clprobe
