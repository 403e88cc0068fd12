#include "compare/figures.h"

#include <fmt/format.h>

#include <type_traits>

#include "catalog/properties.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::array<std::string_view, 5> kMemoryFigures{
    "CL_DEVICE_GLOBAL_MEM_SIZE", "CL_DEVICE_MAX_MEM_ALLOC_SIZE", "CL_DEVICE_IMAGE_MAX_BUFFER_SIZE",
    "CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE", "CL_DEVICE_PIPE_MAX_PACKET_SIZE"};

// No on-chip limit is this large: it is a copy or a share of the memory size.
constexpr std::uint64_t kMemoryScale = 256 * kMiB;

std::string number_text(const PropertyInfo* info, std::uint64_t number) {
  if (info == nullptr) return grouped(number);
  if (const Constant* constant = find_in(info->constants, number, &Constant::value)) {
    return std::string(constant->name);
  }
  if (info->type == PropertyType::version)
    return fmt::format("{}.{}", unpack_version(number).text(), number & 0xfffU);
  return info->has(kHex) ? fmt::format("{:#x}", number) : quantity(number, info->unit);
}

}  // namespace

bool is_address(std::string_view property) { return contains(kAddressProperties, property); }

bool is_comparable(std::string_view property) {
  // A versioned list repeats the plain one.
  if (is_address(property) || property.ends_with("_WITH_VERSION") ||
      property.ends_with("_WITH_VERSION_KHR"))
    return false;
  const PropertyInfo* info = find_property(property);
  return info == nullptr ||
         !(info->has(kVolatile) || info->has(kIdentifying) || is_alias(property));
}

bool follows_memory(std::string_view property, const Properties& device) {
  if (contains(kMemoryFigures, property)) return true;
  const PropertyInfo* info = find_property(property);
  return info != nullptr && info->unit == "bytes" && device.number(property) >= kMemoryScale;
}

bool lies_under(std::uint64_t low, std::uint64_t high, bool drifts) {
  // Drivers keep back a share of the memory, which varies with its use and with their release.
  constexpr std::uint64_t kDriftDivisor = 8;
  return low < high - (drifts ? high / kDriftDivisor : 0);
}

std::optional<std::vector<std::string>> bit_names(std::string_view property,
                                                  const Properties& device) {
  const PropertyInfo* info = find_property(property);
  const auto bits = device.number(property);
  if (info == nullptr || info->type != PropertyType::bit_field || !bits) return std::nullopt;
  std::vector<std::string> names;
  for (std::uint64_t bit = 1; bit != 0 && bit <= *bits; bit <<= 1U) {
    if ((*bits & bit) == 0) continue;
    const Constant* constant = find_in(info->constants, bit, &Constant::value);
    names.push_back(constant != nullptr ? std::string(constant->name) : fmt::format("{:#x}", bit));
  }
  return names;
}

std::string property_text(std::string_view property, const Value& value) {
  const PropertyInfo* info = find_property(property);
  const auto text_of = [&]<class T>(const T& item) -> std::string {
    if constexpr (std::is_same_v<T, bool>) {
      return item ? "yes" : "no";
    } else if constexpr (std::is_same_v<T, std::uint64_t>) {
      return number_text(info, item);
    } else if constexpr (std::is_same_v<T, NamedVersion>) {
      return fmt::format("{} {}", item.name, unpack_version(item.version).text());
    } else if constexpr (std::is_same_v<T, RawJson>) {
      return item.text;
    } else {
      return join(split(item), " ");  // pasted text loses its spacing
    }
  };
  return std::visit(
      [&]<class T>(const T& typed) {
        if constexpr (requires { typename T::allocator_type; } && !std::is_same_v<T, std::string>) {
          return join(transformed(typed, text_of), ", ");
        } else {
          return text_of(typed);
        }
      },
      value);
}

}  // namespace clprobe
