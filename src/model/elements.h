#pragma once

// Values of OpenCL C's scalar types: as text, as bits, and laid out in a span's words.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/trial.h"

namespace clprobe {

std::size_t element_bytes(Element element);
bool is_floating(Element element);
bool is_signed_integer(Element element);
std::uint64_t all_ones(Element element);
// Of a float or a double.
bool is_nan(Element element, std::uint64_t bits);

// As near as a double comes.
double element_value(Element element, std::uint64_t bits);

// The bits of a number written as in C. Empty if it is none, or is out of the type's range.
std::optional<std::uint64_t> parse_element(Element element, std::string_view text);
// The shortest text that gives the same bits.
std::string element_text(Element element, std::uint64_t bits);

// In the host's byte order. The last word is filled up with `padding`.
std::vector<std::uint32_t> pack_elements(Element element, const std::vector<std::uint64_t>& values,
                                         std::uint8_t padding);
std::vector<std::uint64_t> unpack_elements(Element element,
                                           const std::vector<std::uint32_t>& words);

}  // namespace clprobe
