#include "render/info.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "catalog/value_text.h"
#include "model/text.h"
#include "render/portable.h"

namespace clprobe {
namespace {

constexpr std::size_t kInfoValueColumn = 42;

// Lines of at most `width` columns. An item is broken only if it is longer than that.
std::vector<std::string> flow_items(const std::vector<std::string>& items, std::size_t width) {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string item = printable(items[i]) + (i + 1 < items.size() ? "," : "");
    if (!lines.empty() && display_width(lines.back()) + 1 + display_width(item) <= width) {
      lines.back() += " " + item;
    } else if (items.size() > 1) {
      lines.push_back(item);
    } else {
      lines = wrap(item, width);
    }
  }
  return lines;
}

std::string info_row(std::size_t indent, std::string_view label,
                     const std::vector<std::string>& items, const Style& style,
                     Ink ink = Ink::plain) {
  std::string lead = pad_right(std::string(indent, ' ') + printable(label) + " ", kInfoValueColumn);
  const std::vector<std::string> lines = flow_items(items, kTableWidth - kInfoValueColumn);
  if (lines.empty()) return lead + style.paint(Ink::dim, "none") + "\n";
  std::string out;
  for (const std::string& line : lines) {
    out += lead + style.paint(ink, line) + "\n";
    lead.assign(kInfoValueColumn, ' ');
  }
  return out;
}

// Handles mean nothing outside their process, a LUID is undefined unless it is valid, and a list
// with versions says all that its plain twin does.
bool tells_nothing(const PropertyInfo& info, const Properties& properties) {
  if (info.type == PropertyType::handle) return true;
  if (info.type == PropertyType::luid || info.name == "CL_DEVICE_NODE_MASK_KHR") {
    return properties.flag("CL_DEVICE_LUID_VALID_KHR") == false;
  }
  return properties.versions(std::string(info.name) + "_WITH_VERSION").has_value();
}

std::string property_line(std::size_t indent, const PropertyInfo& info,
                          const Properties& properties, const std::vector<FailedQuery>& failed,
                          const Style& style) {
  if (const Value* value = properties.find(info.name)) {
    if (tells_nothing(info, properties)) return "";
    std::vector<std::string> items = readable_items(info, *value);
    if (info.name.find("_EXTENSIONS") == std::string_view::npos)
      return info_row(indent, info.label, items, style);
    // Nearly every extension is at its first version.
    for (std::string& item : items) item = replace_all(item, " 1.0.0", "");
    std::sort(items.begin(), items.end());
    const bool versioned = info.type == PropertyType::version_list;
    return info_row(indent, versioned ? "Extensions (1.0.0 unless given)" : info.label, items,
                    style);
  }
  for (const FailedQuery& query : failed) {
    if (find_property(query.property) != &info) continue;
    return info_row(indent, info.label, {"no answer: " + describe(query.failure)}, style,
                    Ink::yellow);
  }
  return "";
}

// Those of another release, or of a clinfo that knows more.
std::string unlisted_lines(std::size_t indent, const Properties& properties, const Style& style) {
  std::string out;
  for (const auto& [name, value] : properties.all()) {
    if (find_property(name) == nullptr)
      out += info_row(indent, name, readable_items({}, value), style);
  }
  return out;
}

std::string info_group(std::string_view title, const std::string& rows, const Style& style) {
  return rows.empty() ? "" : "  " + style.paint(Ink::cyan, title) + "\n" + rows;
}

// Keys keep the order in which they first came.
template <class Item>
struct Grouped : std::vector<std::pair<std::string, std::vector<Item>>> {
  std::map<std::string, std::size_t> index_of;
};

template <class Item>
void add_under(Grouped<Item>& groups, const std::string& key, Item item) {
  const auto [entry, is_new] = groups.index_of.try_emplace(key, groups.size());
  if (is_new) groups.push_back({key, {}});
  groups[entry->second].second.push_back(std::move(item));
}

// The keys that have the same items, under those items joined by spaces.
Grouped<std::string> keys_by_items(const Grouped<std::string>& groups) {
  Grouped<std::string> inverse;
  for (const auto& [key, items] : groups) add_under(inverse, join(items, " "), key);
  return inverse;
}

// "CL_MEM_OBJECT_IMAGE1D_ARRAY" becomes "image1d_array".
std::string without_cl_prefix(const std::string& name) {
  return lower_case(replace_all(replace_all(name, "CL_MEM_OBJECT_", ""), "CL_MEM_", ""));
}

// Image types and kinds of access that have the same formats share one list, and so do channel
// orders that have the same data types.
std::string image_format_lines(const Device& device, const Style& style) {
  Grouped<const ImageFormats*> alike;
  for (const ImageFormats& list : device.image_formats) {
    std::vector<std::string> formats = list.formats;
    std::sort(formats.begin(), formats.end());
    add_under(alike, join(formats, " "), &list);
  }
  std::string out;
  for (const auto& [formats, lists] : alike) {
    Grouped<std::string> types_by_access;
    for (const ImageFormats* list : lists) {
      add_under(types_by_access, without_cl_prefix(list->access),
                without_cl_prefix(list->image_type));
    }
    Grouped<std::string> types_by_order;
    for (const std::string& format : split(replace_all(formats, "CL_", ""))) {
      const std::size_t slash = format.find('/');
      add_under(types_by_order, format.substr(0, slash), format.substr(slash + 1));
    }

    std::string rows;
    for (const auto& [types, accesses] : keys_by_items(types_by_access)) {
      rows +=
          info_row(4, "Image types", split(types), style) + info_row(4, "Access", accesses, style);
    }
    for (const auto& [types, orders] : keys_by_items(types_by_order)) {
      rows += info_row(6, join(orders, " "), split(types), style);
    }
    if (formats.empty()) rows += info_row(6, "Formats", {}, style);
    out += info_group("Image formats", rows, style);
  }
  return out;
}

std::string info_device(const Device& device, const Style& style) {
  Grouped<std::string> groups;
  for (const PropertyInfo& info : property_table(Scope::device)) {
    add_under(groups, std::string(info.group),
              property_line(4, info, device.properties, device.failed_queries, style));
  }
  std::string out =
      style.paint(Ink::bold, printable(fmt::format("Device {}  {}", device.id, device.name))) +
      "\n";
  for (const auto& [title, rows] : groups) out += info_group(title, join(rows, ""), style);
  out += info_group("Other", unlisted_lines(4, device.properties, style), style);
  return out + image_format_lines(device, style) + "\n";
}

std::string info_platform(const Platform& platform, std::size_t number, const Style& style) {
  std::string out =
      style.paint(Ink::bold, printable(fmt::format("Platform {}  {}", number, platform.name))) +
      "\n";
  if (!platform.driver.empty()) out += info_row(4, "Driver", {platform.driver}, style);
  if (platform.hidden) {
    out += info_row(4, "Hidden", {"applications do not get its devices"}, style, Ink::yellow);
  }
  for (const PropertyInfo& info : property_table(Scope::platform)) {
    if (info.name == "CL_PLATFORM_NAME") continue;
    out += property_line(4, info, platform.properties, platform.failed_queries, style);
  }
  out += unlisted_lines(4, platform.properties, style);
  if (platform.devices.empty()) out += info_row(4, "Devices", {}, style);
  out += "\n";
  for (const Device& device : platform.devices) out += info_device(device, style);
  return out;
}

std::string info_host(const Host& host, const Style& style) {
  std::string rows;
  if (!host.os.empty()) rows += info_row(4, "System", {host.os, host.architecture}, style);
  if (!host.loader.empty()) rows += info_row(4, "Loader", {host.loader}, style);
  for (const auto& [name, value] : host.variables) {
    rows += info_row(4, name, {value.empty() ? "(set and empty)" : value}, style);
  }
  return rows.empty() ? "" : style.paint(Ink::bold, "Host") + "\n" + rows + "\n";
}

}  // namespace

std::string render_info(const Report& report, const Style& style) {
  std::string out = info_host(report.host, style);
  for (std::size_t number = 0; number < report.platforms.size(); ++number) {
    const Platform& platform = report.platforms[number];
    if (platform.devices.empty() && is_narrowed(report)) continue;
    out += info_platform(platform, number, style);
  }
  if (report.devices().empty()) out += "No devices.\n\n";
  return out + render_portable_limits(report, style) + render_findings(report, style);
}

bool is_narrowed(const Report& report) {
  return !report.unselected.empty() || !report.options.devices.empty();
}

}  // namespace clprobe
