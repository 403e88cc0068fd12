// What `clinfo --json` prints. Each property is turned into the text of the raw form.

#include <fmt/format.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "import/dump.h"
#include "model/text.h"

namespace clprobe {
namespace {

// clinfo repeats keys, as in {"OpenCL C": ..., "OpenCL C": ...}, so each one adds a member.
template <class Key, class Item, class... Rest>
struct EveryMember : nlohmann::ordered_map<Key, Item, Rest...> {
  using nlohmann::ordered_map<Key, Item, Rest...>::ordered_map;
  Item& operator[](const Key& key) { return this->emplace_back(key, Item()).second; }
};
using ClinfoJson = nlohmann::basic_json<EveryMember>;

// Only the keys of a property's own object are a part of its value.
std::string raw_form(const ClinfoJson& value, bool with_keys) {
  if (value.is_boolean()) return value.get<bool>() ? "CL_TRUE" : "CL_FALSE";
  if (value.is_string()) return value.get<std::string>();
  if (!value.is_structured()) return value.dump();
  std::vector<std::string> parts;
  for (const auto& [key, item] : value.items()) {
    // The other members only spell it out. In hexadecimal, an Arm mask is not taken for the number
    // of a bit.
    if (trim(key) == "raw")
      return item.is_number_unsigned() ? fmt::format("{:#x}", item.get<std::uint64_t>())
                                       : raw_form(item, false);
    if (!item.is_null()) parts.push_back((with_keys ? key + ":" : "") + raw_form(item, false));
  }
  return join(parts, value.is_array() ? ", " : with_keys ? " " : ":");
}

// Returns whether it has a query's name among its keys.
bool read_members(const ClinfoJson& object, Reading& reading, Dump& dump) {
  bool has_query = false;
  for (const auto& [key, value] : object.items()) {
    if (!key.starts_with("CL_") || value.is_null()) continue;
    has_query = true;
    if (!Dump::store(reading, key, raw_form(value, value.is_object())))
      dump.unread.push_back(key.substr(0, 100));
  }
  return has_query;
}

ClinfoJson member_of(const ClinfoJson& object, const char* key) {
  return object.contains(key) ? object.at(key) : ClinfoJson();
}

ClinfoJson objects_in(const ClinfoJson& object, const char* key) {
  ClinfoJson list = member_of(object, key);
  if (!list.is_array()) return {};
  std::erase_if(list.get_ref<ClinfoJson::array_t&>(), std::not_fn(&ClinfoJson::is_object));
  return list;
}

}  // namespace

std::optional<Dump> read_clinfo_json(std::string_view json) {
  const ClinfoJson root = ClinfoJson::parse(json);
  if (!member_of(root, "platforms").is_array()) return std::nullopt;
  Dump dump{.has_ending = true};
  bool has_query = false;
  for (const ClinfoJson& platform : objects_in(root, "platforms"))
    has_query |= read_members(platform, dump.platforms.emplace_back(), dump);
  dump.platform_count = dump.platforms.size();
  for (const ClinfoJson& devices : objects_in(root, "devices")) {
    const std::size_t index = dump.sections.size();
    DeviceSection& section = dump.sections.emplace_back();
    if (index < dump.platforms.size())
      section.platform_name = dump.platforms[index].properties.text("CL_PLATFORM_NAME");
    for (const ClinfoJson& device : objects_in(devices, "online")) {
      has_query |= read_members(device, section.devices.emplace_back(), dump);
      section.devices.back().has_last_row = true;
    }
  }
  has_query |= read_members(member_of(root, "icd_loader"), dump.loader, dump);
  const bool found_nothing = dump.platforms.empty() && dump.sections.empty();
  return has_query || found_nothing ? std::optional(std::move(dump)) : std::nullopt;
}

}  // namespace clprobe
