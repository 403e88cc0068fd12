#include "render/portable.h"

#include <fmt/core.h>

#include "model/text.h"
#include "model/units.h"
#include "rules/portable.h"

namespace clprobe {
namespace {

constexpr std::size_t kPortableLabelWidth = 32;
constexpr std::size_t kPortableValueWidth = 24;

std::string device_list(const std::vector<std::size_t>& indices,
                        const std::vector<const Device*>& devices) {
  if (indices.size() == devices.size()) return "all";
  if (indices.size() == 1) return devices[indices[0]]->id + " " + devices[indices[0]]->name;
  std::vector<std::string> ids;
  ids.reserve(indices.size());
  for (const std::size_t index : indices) ids.push_back(devices[index]->id);
  return join(ids, ", ");
}

std::string portable_row(std::string_view label, std::string_view value, std::string_view source) {
  return fmt::format("  {}{} {}", pad_right(label, kPortableLabelWidth),
                     pad_right(value, kPortableValueWidth), source);
}

}  // namespace

std::string render_portable_limits(const Report& report, const Style& style) {
  const std::vector<const Device*> devices = report.devices();
  const std::vector<PortableLimit> limits = portable_limits(devices);
  if (devices.size() < 2 || limits.empty()) return "";

  std::string out =
      style.paint(Ink::bold, fmt::format("Safe on all {} devices", devices.size())) + "\n";
  out += style.paint(Ink::dim, portable_row("limit", "value", "set by")) + "\n";
  for (const PortableLimit& limit : limits) {
    std::string source = device_list(limit.set_by, devices);
    if (limit.measured) source += " (measured)";
    if (!limit.unknown_on.empty())
      source += "; unknown on " + device_list(limit.unknown_on, devices);
    const std::string value = limit.value == 0 ? "none" : quantity(limit.value, limit.unit);
    out += portable_row(limit.label, value, printable(source)) + "\n";
  }
  return out + "\n";
}

}  // namespace clprobe
