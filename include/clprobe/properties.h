#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

struct NamedVersion {
  std::string name;
  std::uint32_t version = 0;  // a packed cl_version

  bool operator==(const NamedVersion&) const = default;
  static void fields(auto& self, auto& field) {
    field("name", self.name);
    field("version", self.version);
  }
};

// What a query returned. Enums, bit fields and packed versions are numbers.
using Value = std::variant<bool, std::uint64_t, std::string, std::vector<std::uint64_t>,
                           std::vector<std::string>, std::vector<NamedVersion>, RawJson>;

// A platform's or a device's answers, by CL name. A missing value is unknown, never zero; so is
// one of another type than the accessor's.
class Properties {
 public:
  using Map = std::map<std::string, Value, std::less<>>;

  void set(std::string_view name, Value value);
  void erase(std::string_view name);

  const Map& all() const { return values_; }
  const Value* find(std::string_view name) const;
  std::optional<bool> flag(std::string_view name) const;
  std::optional<std::uint64_t> number(std::string_view name) const;
  std::optional<std::string> text(std::string_view name) const;
  std::optional<std::vector<std::uint64_t>> numbers(std::string_view name) const;
  std::optional<std::vector<std::string>> texts(std::string_view name) const;
  std::optional<std::vector<NamedVersion>> versions(std::string_view name) const;

  bool operator==(const Properties&) const = default;

 private:
  Map values_;
};

struct Version {
  unsigned major_number = 0;
  unsigned minor_number = 0;

  auto operator<=>(const Version&) const = default;
  std::string text() const;
};

// Reads "OpenCL 3.0 ...", "OpenCL C 1.2 ..." or a bare "1.2".
std::optional<Version> parse_version(std::string_view text);

// These three take a device's properties or a platform's.
std::optional<Version> opencl_version(const Properties& properties);
std::vector<std::string> extensions(const Properties& properties);
bool has_extension(const Properties& properties, std::string_view name);

// As CL_DEVICE_OPENCL_C_VERSION states it.
std::optional<Version> opencl_c_version(const Properties& device);
bool has_c_feature(const Properties& device, std::string_view name);
bool is_embedded(const Properties& device);

enum class DeviceType { unknown, cpu, gpu, accelerator, custom };
constexpr auto names_of(DeviceType /*tag*/) {
  return std::array{"unknown", "cpu", "gpu", "accelerator", "custom"};
}
DeviceType device_type(const Properties& device);

}  // namespace clprobe
