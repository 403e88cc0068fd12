#include "model/units.h"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <limits>

#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::array kByteUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

// The index in kByteUnits of the largest unit within `bytes`.
unsigned unit_within(std::uint64_t bytes) {
  unsigned unit = 0;
  for (; bytes >= kKiB; bytes /= kKiB) ++unit;
  return unit;
}

// The index of the largest unit of which `bytes` is a whole number with four digits at most.
unsigned exact_unit(std::uint64_t bytes) {
  for (unsigned unit = unit_within(bytes); unit > 0; --unit) {
    const std::uint64_t count = bytes >> (10 * unit);
    if (count << (10 * unit) == bytes && count < 10'000) return unit;
  }
  return 0;
}

std::optional<unsigned> shift_of_unit(std::string_view unit) {
  if (unit.empty() || unit == "b" || unit == "byte" || unit == "bytes") return 0;
  const std::size_t index = std::string_view("kmgtp").find(unit.front());
  const std::string_view rest = unit.substr(1);
  const bool known_ending = rest.empty() || rest == "b" || rest == "i" || rest == "ib";
  if (index == std::string_view::npos || !known_ending) return std::nullopt;
  return 10 * (index + 1);
}

// Commas count only as thousands separators, so that a decimal comma is refused, not misread.
std::optional<std::uint64_t> parse_grouped(std::string_view digits) {
  const auto number = parse_number(replace_all(replace_all(digits, ",", ""), "_", ""));
  const bool has_commas = digits.find(',') != std::string_view::npos;
  if (number && has_commas && grouped(*number) != digits) return std::nullopt;
  return number;
}

}  // namespace

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

std::string scaled_bytes(std::uint64_t bytes) {
  const unsigned unit = unit_within(bytes);
  const double scaled = std::ldexp(static_cast<double>(bytes), -10 * static_cast<int>(unit));
  return fmt::format("{:.4g} {}", scaled, kByteUnits.at(unit));
}

bool is_round_size(std::uint64_t bytes) { return exact_unit(bytes) > 0; }

std::string exact_bytes(std::uint64_t bytes) {
  const unsigned unit = exact_unit(bytes);
  return fmt::format("{} {}", grouped(bytes >> (10 * unit)), kByteUnits.at(unit));
}

std::string quantity(std::uint64_t number, std::string_view unit) {
  if (unit == "bytes" && is_round_size(number)) return exact_bytes(number);
  if (number == 1 && unit.ends_with('s') && unit.size() > 2) unit.remove_suffix(1);
  return unit.empty() ? grouped(number) : fmt::format("{} {}", grouped(number), unit);
}

std::string short_bytes(std::uint64_t bytes) {
  return bytes < kMiB ? exact_bytes(bytes) : scaled_bytes(bytes);
}

std::string short_figure(std::uint64_t figure, std::string_view unit) {
  return unit == "bytes" ? short_bytes(figure) : grouped(figure);
}

std::optional<std::uint64_t> parse_size(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  if (lower.starts_with("0x")) return parse_number(lower);
  const std::string_view figure =
      std::string_view(lower).substr(0, lower.find_first_not_of("0123456789.,_"));
  const auto shift = shift_of_unit(trim(std::string_view(lower).substr(figure.size())));
  const std::size_t point = figure.find('.');
  const auto whole = point == 0 ? 0 : parse_grouped(figure.substr(0, point));
  if (!shift || !whole || *whole > std::numeric_limits<std::uint64_t>::max() >> *shift) {
    return std::nullopt;
  }
  if (point == std::string_view::npos) return *whole << *shift;

  const std::string_view decimals = figure.substr(point + 1);
  const auto numerator = decimals.size() <= 15 ? parse_number(decimals) : std::nullopt;
  if (!numerator || *shift == 0) return std::nullopt;
  const double fraction =
      static_cast<double>(*numerator) / std::pow(10.0, static_cast<double>(decimals.size()));
  return (*whole << *shift) +
         static_cast<std::uint64_t>(std::ldexp(fraction, static_cast<int>(*shift)));
}

}  // namespace clprobe
