#include "render/portable.h"

#include <fmt/core.h>

#include <algorithm>

#include "catalog/value_text.h"
#include "model/text.h"
#include "rules/portable.h"

namespace clprobe {
namespace {

constexpr std::size_t kPortableLabelWidth = 30;

std::string device_list(const std::vector<std::size_t>& indices,
                        const std::vector<const Device*>& devices) {
  if (indices.size() == devices.size()) return "all";
  if (indices.size() == 1) return devices[indices[0]]->id + " " + devices[indices[0]]->name;
  std::vector<std::string> ids;
  ids.reserve(indices.size());
  for (const std::size_t index : indices) ids.push_back(devices[index]->id);
  return join(ids, ", ");
}

std::string portable_value(const PortableLimit& limit) {
  return limit.value == 0 ? "none" : exact_and_scaled(limit.value, limit.unit);
}

}  // namespace

std::string render_portable_limits(const Report& report, const Style& style) {
  const std::vector<const Device*> devices = report.devices();
  const std::vector<PortableLimit> limits = portable_limits(devices);
  if (devices.size() < 2 || limits.empty()) return "";

  std::size_t value_width = 0;
  for (const PortableLimit& limit : limits)
    value_width = std::max(value_width, portable_value(limit).size());
  const auto row = [&](std::string_view label, std::string_view value, std::string_view source) {
    return fmt::format("  {}{}  {}", pad_right(label, kPortableLabelWidth),
                       pad_right(value, value_width), source);
  };
  std::string out =
      style.paint(Ink::bold, fmt::format("Safe on all {} devices", devices.size())) + "\n";
  out += style.paint(Ink::dim, row("limit", "value", "set by")) + "\n";
  for (const PortableLimit& limit : limits) {
    std::string source = device_list(limit.set_by, devices);
    if (limit.measured) source += " (measured)";
    if (!limit.unknown_on.empty())
      source += "; unknown on " + device_list(limit.unknown_on, devices);
    out += row(limit.label, portable_value(limit), printable(source)) + "\n";
  }
  return out + "\n";
}

}  // namespace clprobe
