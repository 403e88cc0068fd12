#include "model/elements.h"

#include <CL/cl_half.h>
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "model/text.h"

namespace clprobe {
namespace {

// Where the bytes of a narrower value lie within a std::uint64_t.
std::size_t low_bytes_at(std::size_t size) {
  return std::endian::native == std::endian::little ? 0 : sizeof(std::uint64_t) - size;
}

std::optional<std::uint64_t> parse_floating(Element element, std::string text) {
  if (text.ends_with('f') && !text.ends_with("inf") &&
      (text.find('x') == std::string::npos || text.find('p') != std::string::npos)) {
    text.pop_back();
  }
  char* end = nullptr;
  const double value = std::strtod(text.c_str(), &end);
  if (text.empty() || *end != '\0') return std::nullopt;
  const float single = std::strtof(text.c_str(), nullptr);
  const cl_half half = cl_half_from_double(value, CL_HALF_RTE);
  const double held = element == Element::f64   ? value
                      : element == Element::f32 ? single
                                                : cl_half_to_float(half);
  if (std::isinf(held) && !contains_ignoring_case(text, "inf")) return std::nullopt;
  if (element == Element::f64) return std::bit_cast<std::uint64_t>(value);
  return element == Element::f32 ? std::bit_cast<std::uint32_t>(single) : half;
}

}  // namespace

std::size_t element_bytes(Element element) {
  constexpr std::array<std::size_t, 13> kBytes{4, 8, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kBytes.at(static_cast<std::size_t>(element));
}

bool is_floating(Element element) { return element >= Element::f16; }

bool is_signed_integer(Element element) {
  using enum Element;
  return element == i8 || element == i16 || element == i32 || element == i64;
}

std::uint64_t all_ones(Element element) {
  return ~std::uint64_t{0} >> (64 - 8 * element_bytes(element));
}

bool is_nan(Element element, std::uint64_t bits) {
  return element == Element::f64
             ? std::isnan(std::bit_cast<double>(bits))
             : std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
}

double element_value(Element element, std::uint64_t bits) {
  if (element == Element::f64) return std::bit_cast<double>(bits);
  if (element == Element::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (element == Element::f16) return cl_half_to_float(static_cast<cl_half>(bits));
  const bool is_negative = is_signed_integer(element) && bits > all_ones(element) / 2;
  return is_negative ? -static_cast<double>(-bits & all_ones(element)) : static_cast<double>(bits);
}

std::optional<std::uint64_t> parse_element(Element element, std::string_view text) {
  if (is_floating(element)) return parse_floating(element, std::string(text));
  const bool negative = text.starts_with('-');
  const std::optional<std::uint64_t> size = parse_number(text.substr(negative ? 1 : 0));
  // Hexadecimal gives the bits, also of a signed type.
  const bool as_signed = is_signed_integer(element) && !text.starts_with("0x");
  const std::uint64_t most = as_signed  ? all_ones(element) / 2 + (negative ? 1 : 0)
                             : negative ? 0
                                        : all_ones(element);
  if (!size || *size > most) return std::nullopt;
  return (negative ? -*size : *size) & all_ones(element);
}

std::string element_text(Element element, std::uint64_t bits) {
  if (element >= Element::f32 && is_nan(element, bits)) return "nan";
  if (element == Element::f64) return fmt::format("{}", std::bit_cast<double>(bits));
  if (element == Element::f32)
    return fmt::format("{}", std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
  if (element == Element::f16)
    return fmt::format("{}", cl_half_to_float(static_cast<cl_half>(bits)));
  if (element == Element::word) return fmt::format("{:#010x}", bits);
  if (is_signed_integer(element) && bits > all_ones(element) / 2)
    return fmt::format("-{}", -bits & all_ones(element));
  return std::to_string(bits);
}

std::vector<std::uint32_t> pack_elements(Element element, const std::vector<std::uint64_t>& values,
                                         std::uint8_t padding) {
  const std::size_t size = element_bytes(element);
  std::vector<std::uint32_t> words((values.size() * size + kWordBytes - 1) / kWordBytes,
                                   padding * 0x01010101U);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (element == Element::position) {
      words[2 * i] = static_cast<std::uint32_t>(values[i]);
      words[2 * i + 1] = static_cast<std::uint32_t>(values[i] >> 32U);
    } else {
      std::memcpy(reinterpret_cast<char*>(words.data()) + i * size,
                  reinterpret_cast<const char*>(&values[i]) + low_bytes_at(size), size);
    }
  }
  return words;
}

std::vector<std::uint64_t> unpack_elements(Element element,
                                           const std::vector<std::uint32_t>& words) {
  const std::size_t size = element_bytes(element);
  std::vector<std::uint64_t> values(words.size() * kWordBytes / size);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (element == Element::position) {
      values[i] = words[2 * i] | std::uint64_t{words[2 * i + 1]} << 32U;
    } else {
      std::memcpy(reinterpret_cast<char*>(&values[i]) + low_bytes_at(size),
                  reinterpret_cast<const char*>(words.data()) + i * size, size);
    }
  }
  return values;
}

}  // namespace clprobe
