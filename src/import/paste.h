#pragma once

#include <string>
#include <string_view>

namespace clprobe {

// The text without what pasting adds: quote marks, code fences, HTML tags at either end of a line,
// entities and no-break spaces. Lines keep their numbers, unless <br> stands for the line ends.
std::string without_markup(std::string_view text);

std::string without_terminal_codes(std::string_view line);

}  // namespace clprobe
