#pragma once

// Slips in a user's probe file that would drop a case, or a part of one, without a word.

#include <optional>
#include <string>
#include <string_view>

#include "cases/case.h"

namespace clprobe {

// For a line that is no header line, the key that it was evidently meant to have: "row" for
// `/// row: ...`. Prose that merely starts with a key has none, and neither has a header line that
// was commented out by another `//`.
std::optional<std::string> intended_key(std::string_view line, bool precedes_header_line);

// A file that was copied from a web page or a chat has spaces that only look like spaces.
std::string with_plain_spaces(std::string_view text);

// Refuses a condition with a term that no device can meet, such as `cl_khr_fp46`.
void refuse_impossible_terms(const HeaderLine& condition);

}  // namespace clprobe
