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

Ink ink_of(Severity severity);

// An empty line, then the severity with the foreign `title` beside it.
std::string severity_heading(Severity severity, const std::string& title, const Style& style);

// Foreign `text` made printable and wrapped to the table's width, each line indented and ended.
std::string paragraph(std::string_view text, std::size_t indent);

// The report's remarks, then every finding in plain words, worst first, each with what to do.
std::string render_findings(const Report& report, const Style& style);

}  // namespace clprobe
