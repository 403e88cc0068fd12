#pragma once

// Foreign text as text: whatever it holds, the result has no markup and no terminal codes.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// For an element's content or a quoted attribute.
std::string html_text(std::string_view text);

// For one line or table cell of GitHub's or GitLab's Markdown. It links nowhere and calls nobody.
std::string markdown_text(std::string_view text);

// The same for a part of a line, whose spaces stay.
std::string markdown_span(std::string_view text);

// Prose, parted at its pairs of backticks.
struct ProseSpan {
  std::string_view text;
  bool is_code = false;
};
std::vector<ProseSpan> prose_spans(std::string_view text);

// Each line made printable, without the empty ones at the end.
std::vector<std::string> code_lines(std::string_view text);

// At most `bytes` of `text`, ending in an ellipsis if there was more. Splits no character.
std::string shortened(std::string_view text, std::size_t bytes);

}  // namespace clprobe
