#include "catalog/value_text.h"

#include <fmt/format.h>

#include <array>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

using Items = std::vector<std::string>;

enum class Wording { raw, readable };

std::string hex_text(std::uint64_t number) {
  return number == 0 ? "0" : fmt::format("{:#x}", number);
}

std::string version_text(std::uint64_t packed) {
  return fmt::format("{}.{}", unpack_version(packed).text(), packed & 0xFFF);
}

Items bit_items(Constants constants, std::uint64_t bits, Wording wording) {
  Items items;
  for (const Constant& bit : constants) {
    if ((bits & bit.value) == 0 || (wording == Wording::raw && bit.raw_as_number)) continue;
    items.emplace_back(wording == Wording::raw ? bit.name : bit.label);
    bits &= ~bit.value;
  }
  if (bits != 0) items.push_back(hex_text(bits));
  return items;
}

std::string enum_text(Constants constants, std::uint64_t value, Wording wording) {
  const Constant* known = find_in(constants, value, &Constant::value);
  if (known == nullptr) return hex_text(value);
  return std::string(wording == Wording::raw ? known->name : known->label);
}

std::string figure_text(const PropertyInfo& info, std::uint64_t number) {
  const std::uint64_t unit = info.unit == "bytes" ? 1 : info.unit == "KiB" ? kKiB : 0;
  if (unit == 0) return exact_and_scaled(number, info.unit);
  const std::string exact = grouped(number) + " " + std::string(info.unit);
  const bool worth_scaling = number >= kKiB && number <= UINT64_MAX / unit;
  return worth_scaling ? fmt::format("{} ({})", exact, scaled_bytes(number * unit)) : exact;
}

Items number_items(const PropertyInfo& info, std::uint64_t number, Wording wording) {
  const bool raw = wording == Wording::raw;
  if (info.type == PropertyType::bit_field) return bit_items(info.constants, number, wording);
  if (!info.constants.empty()) return {enum_text(info.constants, number, wording)};
  if (info.type == PropertyType::version) return {raw ? hex_text(number) : version_text(number)};
  if (info.has(kHex)) return {hex_text(number)};
  return {raw ? std::to_string(number) : figure_text(info, number)};
}

Items accelerated_items(const std::vector<std::uint64_t>& flags) {
  constexpr std::array kKinds{"signed", "unsigned", "mixed"};
  Items items;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i] == 0) continue;
    items.push_back(fmt::format("{}{}", i < 3 ? "" : "saturating ", kKinds.at(i % 3)));
  }
  return items;
}

Items list_items(const PropertyInfo& info, const std::vector<std::uint64_t>& numbers,
                 Wording wording) {
  const bool raw = wording == Wording::raw;
  const bool is_address =
      info.type == PropertyType::pci_address || info.type == PropertyType::amd_topology;
  if (is_address && numbers.size() == 4) {
    return {fmt::format("{}{:04x}:{:02x}:{:02x}.{}", raw ? "PCI-E, " : "", numbers[0], numbers[1],
                        numbers[2], numbers[3])};
  }
  if (info.type == PropertyType::dot_product && !raw) return accelerated_items(numbers);
  Items items;
  for (const std::uint64_t number : numbers) {
    // Commas part the entries, so these take no unit and no commas of their own.
    const bool bare = info.unit == "work-items" || info.type == PropertyType::uint32_list;
    const Items one = number_items(info, number, bare ? Wording::raw : wording);
    items.insert(items.end(), one.begin(), one.end());
  }
  if (!raw && info.name == "CL_DEVICE_MAX_WORK_ITEM_SIZES") return {join(items, " x ")};
  return items;
}

// See PropertyType::queue_families.
std::string queue_family_text(const std::string& stored, Wording wording) {
  Items parts = split(stored, ":");
  if (parts.size() < 4) return stored;
  const auto take_bits = [&](Constants constants) {
    const std::uint64_t bits = parse_number(parts.back()).value_or(0);
    parts.pop_back();
    return bit_items(constants, bits, wording);
  };
  const Items capabilities = take_bits(kIntelQueueCapabilities);
  const Items properties = take_bits(kQueueProperties);
  if (wording == Wording::raw) {
    return join({join(parts, ":"), join(properties, " | "), join(capabilities, " | ")}, ":");
  }
  const std::string count = parts.back();
  parts.pop_back();
  return fmt::format("{} x {} ({}; {})", count, join(parts, ":"),
                     properties.empty() ? "in order" : join(properties, ", "),
                     capabilities.empty() ? "every command" : join(capabilities, ", "));
}

Items string_items(const PropertyInfo& info, const std::string& text, Wording wording) {
  if (wording == Wording::raw) return {text};
  if (info.name == "CL_DEVICE_BUILT_IN_KERNELS") return split(text, ";");
  if (info.name.ends_with("_EXTENSIONS") || info.name == "CL_DEVICE_IL_VERSION") return split(text);
  return trim(text).empty() ? Items{} : Items{std::string(trim(text))};
}

Items items_of(const PropertyInfo& info, const Value& value, Wording wording) {
  const bool raw = wording == Wording::raw;
  if (const auto* flag = std::get_if<bool>(&value)) {
    return {raw ? (*flag ? "CL_TRUE" : "CL_FALSE") : (*flag ? "yes" : "no")};
  }
  if (const auto* number = std::get_if<std::uint64_t>(&value)) {
    return number_items(info, *number, wording);
  }
  if (const auto* text = std::get_if<std::string>(&value))
    return string_items(info, *text, wording);
  if (const auto* numbers = std::get_if<std::vector<std::uint64_t>>(&value)) {
    return list_items(info, *numbers, wording);
  }
  if (const auto* json = std::get_if<RawJson>(&value)) return {json->text};
  Items items;
  if (const auto* versions = std::get_if<std::vector<NamedVersion>>(&value)) {
    for (const auto& [name, version] : *versions) {
      items.push_back(raw ? name + ":" + hex_text(version) : name + " " + version_text(version));
    }
    return items;
  }
  const bool families = info.type == PropertyType::queue_families;
  for (const std::string& text : std::get<Items>(value)) {
    items.push_back(families ? queue_family_text(text, wording) : text);
  }
  return items;
}

}  // namespace

std::string raw_text(const PropertyInfo& info, const Value& value) {
  const bool are_names = info.type == PropertyType::bit_field || !info.constants.empty();
  return join(items_of(info, value, Wording::raw), are_names ? " | " : " ");
}

std::vector<std::string> readable_items(const PropertyInfo& info, const Value& value) {
  return items_of(info, value, Wording::readable);
}

std::string exact_and_scaled(std::uint64_t number, std::string_view unit) {
  if (unit == "ns") return grouped(number) + " ns";
  const std::string exact = quantity(number, unit);
  const bool is_long = unit == "bytes" && !is_round_size(number) && number >= kMiB;
  return is_long ? fmt::format("{} ({})", exact, scaled_bytes(number)) : exact;
}

std::string bit_names(Constants constants, std::uint64_t bits) {
  return join(bit_items(constants, bits, Wording::raw), " | ");
}

}  // namespace clprobe
