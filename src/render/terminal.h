#pragma once

// What the terminal renderers share.

#include <cstddef>
#include <string>
#include <string_view>

#include "clprobe/report.h"

namespace clprobe {

inline constexpr std::size_t kTableWidth = 100;
inline constexpr std::size_t kFindingIndent = 9;  // of the text beside a severity

enum class Ink { plain, bold, dim, red, yellow, green, cyan };

struct Style {
  bool colour = false;

  // `text` must be printable already.
  std::string paint(Ink ink, std::string_view text) const;
};

// Foreign `text` made printable and wrapped to the table's width, each line indented and ended.
std::string paragraph(std::string_view text, std::size_t indent);

}  // namespace clprobe
