#include "render/properties_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "catalog/value_text.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostPropertyColumns = 12;

struct PropertyLine {
  std::string group;
  std::string label;
  doc::Cell value;
};
// In the order of the property table; names that it lacks come last.
using PropertyLines = std::map<std::tuple<bool, std::size_t, std::string>, PropertyLine>;

// Handles mean nothing outside their process, a LUID is undefined unless it is valid, and a list
// with versions says all that its plain twin does.
bool tells_nothing(const PropertyInfo& info, const Properties& properties) {
  if (info.type == PropertyType::handle) return true;
  if (info.type == PropertyType::luid || info.name == "CL_DEVICE_NODE_MASK_KHR") {
    return properties.flag("CL_DEVICE_LUID_VALID_KHR") == false;
  }
  return properties.versions(std::string(info.name) + "_WITH_VERSION").has_value();
}

std::string readable_value(const PropertyInfo& info, const Value& value) {
  std::vector<std::string> items = readable_items(info, value);
  if (info.name.find("_EXTENSIONS") != std::string_view::npos) {
    // Nearly every extension is at its first version.
    for (std::string& item : items) item = replace_all(item, " 1.0.0", "");
    std::sort(items.begin(), items.end());
  }
  return items.empty() ? "none" : join(items, ", ");
}

void put_line(PropertyLines& lines, std::string name, bool of_platform, doc::Cell value) {
  const PropertyInfo* info = find_property(name);
  if (info == nullptr) {
    lines.try_emplace({of_platform, SIZE_MAX, name}, PropertyLine{"Other", name, std::move(value)});
    return;
  }
  const auto order = static_cast<std::size_t>(info - property_table(info->scope).data());
  const bool lists_versions = info->name.ends_with("_EXTENSIONS_WITH_VERSION");
  name = replace_all(info->name, "_EXTENSIONS_WITH_VERSION", "_EXTENSIONS");
  const PropertyInfo* plain = find_property(name);
  lines.try_emplace(
      {of_platform, lists_versions ? order - static_cast<std::size_t>(info - plain) : order, name},
      PropertyLine{of_platform ? "Platform" : std::string(info->group),
                   std::string(lists_versions ? "Extensions (1.0.0 unless given)" : info->label),
                   std::move(value)});
}

template <class Owner>
PropertyLines lines_of(const Owner& owner) {
  constexpr bool kOfPlatform = std::is_same_v<Owner, Platform>;
  PropertyLines lines;
  for (const auto& [name, value] : owner.properties.all()) {
    const PropertyInfo* info = find_property(name);
    if (info != nullptr && tells_nothing(*info, owner.properties)) continue;
    std::string text = readable_value(info != nullptr ? *info : PropertyInfo{}, value);
    if constexpr (!kOfPlatform) {
      const auto number = owner.properties.number(name);
      if (number && owner.rounded.contains(name)) text = "about " + scaled_bytes(*number);
    }
    if (!is_alias(name) || owner.properties.find(info->name) == nullptr) {
      put_line(lines, name, kOfPlatform, std::move(text));
    }
  }
  for (const FailedQuery& failed : owner.failed_queries) {
    put_line(lines, failed.property, kOfPlatform,
             {"no answer: " + describe(failed.failure), doc::Tone::warning});
  }
  return lines;
}

using TextPair = std::pair<std::string, std::string>;

// From pairs of a key and an item: each list of items, with the keys that have just that list.
std::vector<TextPair> keys_by_items(const std::vector<TextPair>& pairs, std::string_view between) {
  const auto gathered = [](const std::vector<TextPair>& all, std::string_view separator) {
    return transformed(grouped_by(all, &TextPair::first), [&](const std::vector<TextPair>& group) {
      return TextPair(join(transformed(group, &TextPair::second), separator), group.front().first);
    });
  };
  return gathered(gathered(pairs, ", "), between);
}

// "CL_MEM_OBJECT_IMAGE1D_ARRAY" becomes "image1d_array".
std::string without_cl_prefix(const std::string& name) {
  return lower_case(replace_all(replace_all(name, "CL_MEM_OBJECT_", ""), "CL_MEM_", ""));
}

// Image types and kinds of access that have the same formats share one list, and so do channel
// orders that have the same data types.
void add_image_formats(const Device& device, std::vector<doc::Row>& rows) {
  const auto formats_of = [](ImageFormats list) {
    std::ranges::sort(list.formats);
    return join(list.formats, " ");
  };
  for (const std::vector<ImageFormats>& lists : grouped_by(device.image_formats, formats_of)) {
    const std::string formats = formats_of(lists.front());
    const auto access_and_type = [](const ImageFormats& list) {
      return TextPair(without_cl_prefix(list.access), without_cl_prefix(list.image_type));
    };
    std::vector<TextPair> orders_and_types;
    for (const std::string& format : split(replace_all(formats, "CL_", ""))) {
      const std::size_t slash = format.find('/');
      orders_and_types.emplace_back(format.substr(0, slash), format.substr(slash + 1));
    }
    rows.push_back({"Image formats"});
    for (const auto& [accesses, types] : keys_by_items(transformed(lists, access_and_type), ", ")) {
      rows.push_back({"Image types", types});
      rows.push_back({"Access", accesses});
    }
    for (const auto& [orders, types] : keys_by_items(orders_and_types, " "))
      rows.push_back({orders, types});
    if (formats.empty()) rows.push_back({"Formats", "none"});
  }
}

doc::Table platform_table(const Platform& platform, bool by_name) {
  doc::Table table;
  if (!platform.driver.empty()) table.rows.push_back({"Driver", platform.driver});
  if (platform.hidden) {
    table.rows.push_back({"Hidden", {"applications do not get its devices", doc::Tone::warning}});
  }
  for (const auto& [key, line] : lines_of(platform)) {
    const auto& name = std::get<std::string>(key);
    if (name != "CL_PLATFORM_NAME") table.rows.push_back({by_name ? name : line.label, line.value});
  }
  if (platform.devices.empty()) table.rows.push_back({"Devices", "none"});
  return table;
}

doc::Table device_table(const Device& device, bool by_name) {
  doc::Table table;
  std::string group;
  for (const auto& [key, line] : lines_of(device)) {
    if (std::exchange(group, line.group) != line.group) table.rows.push_back({group});
    table.rows.push_back({by_name ? std::get<std::string>(key) : line.label, line.value});
  }
  add_image_formats(device, table.rows);
  if (table.rows.empty()) table.rows.push_back({"Properties", "none"});
  return table;
}

doc::Table side_by_side(std::span<const PlacedDevice> devices) {
  doc::Table table{.head = {"property"}, .searchable = true};
  std::map<PropertyLines::key_type, std::pair<std::string, doc::Row>> rows;
  for (const auto& [platform, device] : devices) {
    const std::size_t column = table.head.size();
    table.head.emplace_back(device_title({platform, device}, 100));
    PropertyLines lines = lines_of(*device);
    // Only for its first devices: a large platform with many would make the page quadratic.
    if (static_cast<std::size_t>(device - platform->devices.data()) < kMostPropertyColumns) {
      lines.merge(lines_of(*platform));
    }
    for (auto& [key, line] : lines) {
      auto& [group, row] = rows[key];
      group = line.group;
      row.resize(devices.size() + 1, {"unknown", doc::Tone::faint});
      row[0] = line.label;
      row[0].hint = std::get<std::string>(key);
      row[column] = std::move(line.value);
    }
  }
  std::string group;
  for (auto& [key, entry] : rows) {
    if (std::exchange(group, entry.first) != entry.first) table.rows.push_back({group});
    table.rows.push_back(std::move(entry.second));
  }
  return table;
}

}  // namespace

doc::Blocks property_listing(const Report& report, bool as_appendix) {
  doc::Blocks blocks;
  for (std::size_t number = 0; number < report.platforms.size(); ++number) {
    const Platform& platform = report.platforms[number];
    if (platform.devices.empty() && is_narrowed(report)) continue;
    blocks.emplace_back(doc::Section{fmt::format("Platform {}  {}", number, platform.name),
                                     {platform_table(platform, as_appendix)},
                                     as_appendix});
    for (const Device& device : platform.devices) {
      blocks.emplace_back(doc::Section{fmt::format("Device {}  {}", device.id, device.name),
                                       {device_table(device, as_appendix)},
                                       as_appendix});
    }
  }
  return blocks;
}

doc::Blocks properties_side_by_side(const Report& report) {
  const std::vector<PlacedDevice> devices = placed_devices(report);
  doc::Section section{"Properties"};
  for (std::span rest(devices); !rest.empty();) {
    const auto columns = rest.first(std::min(rest.size(), kMostPropertyColumns));
    section.blocks.emplace_back(side_by_side(columns));
    rest = rest.subspan(columns.size());
  }
  for (const PlacedDevice& placed : devices) {
    doc::Table formats;
    add_image_formats(*placed.device, formats.rows);
    section.blocks.emplace_back(
        doc::Section{"Image formats of " + device_title(placed), {formats}, true});
  }
  return {std::move(section)};
}

}  // namespace clprobe
