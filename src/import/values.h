#pragma once

// Values as any form of clinfo prints them.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "catalog/constants.h"
#include "clprobe/properties.h"

namespace clprobe {

// The value that the live inventory would store for the property, less any space around a string.
// Empty unless all of `text` is understood. For a name that the property table lacks, the type
// follows from the text.
std::optional<Value> parse_clinfo_value(std::string_view name, std::string_view text);

// One bit or enum value of `constants`, by its CL name, by clinfo's words for it or as a number.
std::optional<std::uint64_t> parse_constant(Constants constants, std::string_view text);

std::optional<bool> parse_yes_or_no(std::string_view text);

// A text for each of the properties that share a row, such as "16384x8192 pixels".
std::vector<std::string> split_shared_row(std::string_view text);

// What clinfo prints for a call that failed: "<printDeviceInfo:186: get CL_X size : error -30>".
struct Placeholder {
  std::string query;  // the CL name in it, if any
  std::string call;   // set if it was one of those that make clinfo's test kernel
  std::optional<std::int32_t> code;
};
std::optional<Placeholder> parse_placeholder(std::string_view text);

}  // namespace clprobe
