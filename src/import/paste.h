#pragma once

// Undoing what pasting does to a text. The steps, in order; one file each.

#include <functional>
#include <string>
#include <string_view>

namespace clprobe {

// Takes out quote marks, code fences, HTML tags at either end of a line, entities and no-break
// spaces. Lines keep their numbers, unless <br> stands for the line ends.
std::string without_markup(std::string_view text);

// Takes out what a log puts before each line. Throws UserError if that shows that the rows of
// several programs are mixed.
std::string without_prefixes(std::string text);

// Joins the lines that a mail program broke between words, or a terminal at its width. Text that
// shows no such breaks stays as it is; other text also loses what it was indented by afterwards.
// In a log, the lines that have its prefix start the rows.
using HasPrefix = std::function<bool(std::string_view line)>;
std::string unwrapped(std::string_view text, const HasPrefix& has_prefix = {});

std::string without_terminal_codes(std::string_view line);

}  // namespace clprobe
