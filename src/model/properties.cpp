#include "clprobe/properties.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <charconv>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// JSON cannot tell one empty list from another, so all are stored as this type.
using EmptyList = std::vector<std::uint64_t>;

template <class T>
std::optional<T> value_as(const Value* value) {
  const T* typed = std::get_if<T>(value);
  return typed != nullptr ? std::optional<T>(*typed) : std::nullopt;
}

template <class T>
std::optional<std::vector<T>> list_as(const Value* value) {
  const auto* list = std::get_if<EmptyList>(value);
  if (list != nullptr && list->empty()) return std::vector<T>{};
  return value_as<std::vector<T>>(value);
}

template <class T>
bool is_empty_list(const Value& value) {
  const auto* list = std::get_if<std::vector<T>>(&value);
  return list != nullptr && list->empty();
}

std::string_view device_or_platform_text(const Properties& properties, const std::string& suffix) {
  for (const char* prefix : {"CL_DEVICE_", "CL_PLATFORM_"}) {
    if (const auto* text = std::get_if<std::string>(properties.find(prefix + suffix))) return *text;
  }
  return {};
}

}  // namespace

void Properties::set(std::string_view name, Value value) {
  if (is_empty_list<std::string>(value) || is_empty_list<NamedVersion>(value)) value = EmptyList{};
  values_.insert_or_assign(std::string(name), std::move(value));
}

void Properties::erase(std::string_view name) { values_.erase(std::string(name)); }

const Value* Properties::find(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? nullptr : &found->second;
}

std::optional<bool> Properties::flag(std::string_view name) const {
  return value_as<bool>(find(name));
}

std::optional<std::uint64_t> Properties::number(std::string_view name) const {
  return value_as<std::uint64_t>(find(name));
}

std::optional<std::string> Properties::text(std::string_view name) const {
  return value_as<std::string>(find(name));
}

std::optional<std::vector<std::uint64_t>> Properties::numbers(std::string_view name) const {
  return list_as<std::uint64_t>(find(name));
}

std::optional<std::vector<std::string>> Properties::texts(std::string_view name) const {
  return list_as<std::string>(find(name));
}

std::optional<std::vector<NamedVersion>> Properties::versions(std::string_view name) const {
  return list_as<NamedVersion>(find(name));
}

std::string Version::text() const { return fmt::format("{}.{}", major_number, minor_number); }

std::optional<Version> parse_version(std::string_view text) {
  text = trim(text);
  for (const std::string_view prefix : {"OpenCL ", "C "}) {
    if (text.starts_with(prefix)) text = trim(text.substr(prefix.size()));
  }
  Version version;
  const char* end = text.data() + text.size();
  const auto [point, error] = std::from_chars(text.data(), end, version.major_number);
  if (error != std::errc{} || point == end || *point != '.') return std::nullopt;
  if (std::from_chars(point + 1, end, version.minor_number).ec != std::errc{}) return std::nullopt;
  return version;
}

std::optional<Version> opencl_version(const Properties& properties) {
  return parse_version(device_or_platform_text(properties, "VERSION"));
}

std::vector<std::string> extensions(const Properties& properties) {
  return split(device_or_platform_text(properties, "EXTENSIONS"));
}

bool has_extension(const Properties& properties, std::string_view name) {
  const std::string_view list = device_or_platform_text(properties, "EXTENSIONS");
  const auto is_boundary = [&](std::size_t at) {
    return at >= list.size() || trim(list.substr(at, 1)).empty();
  };
  for (std::size_t at = list.find(name); at != list.npos; at = list.find(name, at + 1)) {
    if (!name.empty() && is_boundary(at - 1) && is_boundary(at + name.size())) return true;
  }
  return false;
}

std::optional<Version> opencl_c_version(const Properties& device) {
  return parse_version(device.text("CL_DEVICE_OPENCL_C_VERSION").value_or(""));
}

bool has_c_feature(const Properties& device, std::string_view name) {
  const auto* features =
      std::get_if<std::vector<NamedVersion>>(device.find("CL_DEVICE_OPENCL_C_FEATURES"));
  return features != nullptr && contains(*features, name, &NamedVersion::name);
}

bool is_embedded(const Properties& device) {
  return trim(device.text("CL_DEVICE_PROFILE").value_or("")) == "EMBEDDED_PROFILE";
}

DeviceType device_type(const Properties& device) {
  const std::uint64_t bits = device.number("CL_DEVICE_TYPE").value_or(0);
  // Only a simulator is both, and it runs on the host.
  if ((bits & CL_DEVICE_TYPE_CPU) != 0) return DeviceType::cpu;
  if ((bits & CL_DEVICE_TYPE_GPU) != 0) return DeviceType::gpu;
  if ((bits & CL_DEVICE_TYPE_ACCELERATOR) != 0) return DeviceType::accelerator;
  if ((bits & CL_DEVICE_TYPE_CUSTOM) != 0) return DeviceType::custom;
  return DeviceType::unknown;
}

}  // namespace clprobe
