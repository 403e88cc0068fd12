#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace clprobe {

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kGiB = 1024 * kMiB;

// "49,148".
std::string grouped(std::uint64_t number);

// Rounded to a binary unit: "48 KiB", "34.95 GiB", "100 B".
std::string scaled_bytes(std::uint64_t bytes);

// Never rounded: "48 KiB" where that is exact, else "49,148 B".
std::string exact_bytes(std::uint64_t bytes);

// Whether that gives it in a larger unit than bytes.
bool is_round_size(std::uint64_t bytes);

// A figure for a sentence, never rounded: "48 KiB", "49,148 bytes", "1,024 work-items".
std::string quantity(std::uint64_t number, std::string_view unit);

// Figures for a table, rounded from 1 MiB up: "49,148 B", "34.95 GiB", "1,024".
std::string short_bytes(std::uint64_t bytes);
std::string short_figure(std::uint64_t figure, std::string_view unit);

// A size as people type it: 65536, 64k, "64 KB", 1.5GiB, 65,536. Every unit is binary.
std::optional<std::uint64_t> parse_size(std::string_view text);

}  // namespace clprobe
