#pragma once

// The labels of clinfo's plain form, old and new, and of AMD's clinfo, whose labels end in a colon.

#include <cstdint>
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

}  // namespace clprobe
