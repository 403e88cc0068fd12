#pragma once

// What comparisons need to know about reported properties.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/properties.h"

namespace clprobe {

// Where a card sits. That tells identical cards apart, and is no difference between them.
inline constexpr std::array<std::string_view, 5> kAddressProperties{
    "CL_DEVICE_PCI_BUS_INFO_KHR", "CL_DEVICE_PCI_DOMAIN_ID_NV", "CL_DEVICE_PCI_BUS_ID_NV",
    "CL_DEVICE_PCI_SLOT_ID_NV", "CL_DEVICE_TOPOLOGY_AMD"};

bool is_address(std::string_view property);

// False for what changes from one run to the next, repeats another property or identifies a card.
bool is_comparable(std::string_view property);

// Whether drivers derive the figure from the machine's memory, so that it drifts between runs.
bool follows_memory(std::string_view property, const Properties& device);

// Whether `low` is less than `high`, and by more than noise if the quantity `drifts`.
bool lies_under(std::uint64_t low, std::uint64_t high, bool drifts);

// The names of the bits that are set, if the property is a bit field.
std::optional<std::vector<std::string>> bit_names(std::string_view property,
                                                  const Properties& device);

// One line that is equal for equal values.
std::string property_text(std::string_view property, const Value& value);

}  // namespace clprobe
