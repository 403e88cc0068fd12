#pragma once

// Finding where a row starts in a line, in any of the forms that clprobe reads.

#include <cstddef>
#include <optional>
#include <string_view>

namespace clprobe {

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
