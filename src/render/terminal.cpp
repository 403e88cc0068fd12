#include "render/terminal.h"

#include <fmt/core.h>

#include <array>

#include "model/text.h"

namespace clprobe {

std::string Style::paint(Ink ink, std::string_view text) const {
  constexpr std::array kCodes{"", "1", "2", "1;31", "33", "32", "36"};
  if (!colour || ink == Ink::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<std::size_t>(ink)), text);
}

std::string paragraph(std::string_view text, std::size_t indent) {
  std::string lines;
  for (const std::string& line : wrap(printable(text), kTableWidth - indent)) {
    lines.append(indent, ' ').append(line).append("\n");
  }
  return lines;
}

}  // namespace clprobe
