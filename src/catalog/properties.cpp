#include "catalog/properties.h"

#include <algorithm>
#include <map>

#include "catalog/property_rows.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::vector<PropertyInfo> flattened(Scope scope, const std::vector<PropertyGroup>& groups) {
  std::vector<PropertyInfo> table;
  for (const PropertyGroup& group : groups) {
    for (PropertyInfo row : group.rows) {
      row.scope = scope;
      row.group = group.title;
      table.push_back(row);
    }
  }
  return table;
}

std::map<std::string_view, const PropertyInfo*> rows_by_name() {
  std::map<std::string_view, const PropertyInfo*> rows;
  for (const Scope scope : {Scope::platform, Scope::device}) {
    for (const PropertyInfo& row : property_table(scope)) rows[row.name] = &row;
  }
  for (const PropertyAlias& alias : property_aliases()) rows[alias.name] = rows.at(alias.main_name);
  return rows;
}

bool meets(std::string_view condition, const Properties& properties) {
  if (const auto version = parse_version(condition)) {
    return opencl_version(properties).value_or(Version{1, 0}) >= *version;
  }
  const std::size_t at = condition.find('@');
  const std::string_view extension = condition.substr(0, at);
  if (!has_extension(properties, extension)) return false;
  return at == std::string_view::npos ||
         extension_version(properties, extension) >= parse_version(condition.substr(at + 1));
}

}  // namespace

bool PropertyInfo::is_vendor_query() const {
  constexpr std::string_view kSuffixes[] = {"_NV", "_AMD", "_INTEL", "_ARM", "_QCOM", "_IMG"};
  return std::ranges::any_of(kSuffixes,
                             [&](std::string_view suffix) { return name.ends_with(suffix); });
}

std::span<const PropertyInfo> property_table(Scope scope) {
  static const auto of_platforms = flattened(Scope::platform, platform_property_groups());
  static const auto of_devices = flattened(Scope::device, device_property_groups());
  return scope == Scope::platform ? of_platforms : of_devices;
}

const PropertyInfo* find_property(std::string_view name) {
  static const auto rows = rows_by_name();
  const auto found = rows.find(name);
  return found == rows.end() ? nullptr : found->second;
}

bool is_alias(std::string_view name) {
  const PropertyInfo* info = find_property(name);
  return info != nullptr && info->name != name;
}

bool is_available(std::string_view since, const Properties& properties) {
  return std::ranges::any_of(split(since, "|"), [&](const std::string& condition) {
    return meets(condition, properties);
  });
}

bool is_available(const PropertyInfo& info, const Properties& properties) {
  const auto aliases = property_aliases();
  return is_available(info.since, properties) ||
         std::ranges::any_of(aliases, [&](const PropertyAlias& alias) {
           return alias.main_name == info.name && is_available(alias.since, properties);
         });
}

void add_aliases(Scope scope, Properties& properties) {
  const auto copy = [&](std::string_view from, std::string_view to) {
    const Value* value = properties.find(from);
    if (value != nullptr && properties.find(to) == nullptr) properties.set(to, *value);
  };
  for (const PropertyAlias& alias : property_aliases()) {
    if (find_property(alias.name)->scope != scope) continue;
    copy(alias.name, alias.main_name);
    if (is_available(alias.since, properties)) copy(alias.main_name, alias.name);
  }
}

Version unpack_version(std::uint64_t packed) {
  return {static_cast<unsigned>((packed >> 22) & 0x3FF),
          static_cast<unsigned>((packed >> 12) & 0x3FF)};
}

std::optional<bool> lists_language(const Properties& device, Version language) {
  const auto listed = device.versions("CL_DEVICE_OPENCL_C_ALL_VERSIONS");
  if (!listed || listed->empty()) return std::nullopt;
  return contains(*listed, language, [](const auto& one) { return unpack_version(one.version); });
}

std::optional<Version> extension_version(const Properties& properties, std::string_view name) {
  for (const char* list :
       {"CL_DEVICE_EXTENSIONS_WITH_VERSION", "CL_PLATFORM_EXTENSIONS_WITH_VERSION"}) {
    const auto* entries = std::get_if<std::vector<NamedVersion>>(properties.find(list));
    if (entries == nullptr) continue;
    if (const NamedVersion* entry = find_in(*entries, name, &NamedVersion::name))
      return unpack_version(entry->version);
  }
  return std::nullopt;
}

}  // namespace clprobe
