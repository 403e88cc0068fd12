#pragma once

// The labels of clinfo's plain form, old and new, and of AMD's clinfo, whose labels end in a colon.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

enum class RowKind {
  property,    // `target` names a property, or several that share the row
  bit_group,   // the heading of the bit field `target`; each bit has a row of its own below
  bit,         // `target` names the bit
  list_entry,  // one more number of the list `target`
  platform_count,
  device_count,
  offline_device_count,
  null_behaviour,  // clinfo's closing section, which names platforms and devices once more
  foreign,         // no clinfo prints it, and other programs do among labels like those of AMD's
  ignored,
};

struct ClinfoLabel {
  std::string_view text;  // with one space between words
  std::string_view target;
  RowKind kind = RowKind::property;
  std::uint64_t bits = 0;    // of a bit group: those for which every release prints a row
  bool commonplace = false;  // other programs print it too, so it counts only inside a device
};

// Null if no row has this label.
const ClinfoLabel* find_label(const std::string& text);

std::vector<std::string_view> clinfo_label_texts();

inline constexpr std::size_t kLongestLabel = 64;

struct FoundLabel {
  std::size_t start = 0;  // of the row: its label, or the tag or the brackets before that
  std::string_view text;
  bool has_value = false;
};

// The first label of clinfo or of a listing, or the first key of JSON.
std::optional<FoundLabel> first_label(std::string_view line);

// The same, if only indentation comes before it.
std::optional<FoundLabel> leading_label(std::string_view line);

}  // namespace clprobe
