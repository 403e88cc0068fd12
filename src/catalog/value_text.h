#pragma once

// A property's value as text. Any Value will do for any row, since a saved report may hold
// anything. The results are not yet printable.

#include <cstdint>
#include <string>
#include <vector>

#include "catalog/properties.h"

namespace clprobe {

// As `clinfo --raw` prints it.
std::string raw_text(const PropertyInfo& info, const Value& value);

// For people, in pieces that belong on one line each: one for a plain value, one for each entry
// of a list or bit of a bit field. Empty for an empty string, list or bit field.
std::vector<std::string> readable_items(const PropertyInfo& info, const Value& value);

// Never rounded, with the rounded size beside it where it is long: "48 KiB", "64,000 bytes",
// "3,112,710,144 bytes (2.899 GiB)".
std::string exact_and_scaled(std::uint64_t number, std::string_view unit);

// "CL_FP_DENORM | CL_FP_FMA"; bits without a name follow as one hexadecimal number.
std::string bit_names(Constants constants, std::uint64_t bits);

}  // namespace clprobe
