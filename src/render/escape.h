#pragma once

// Foreign text as text: whatever it holds, the result has no markup and no terminal codes.

#include <cstddef>
#include <string>
#include <string_view>

namespace clprobe {

// For an element's content or a quoted attribute.
std::string html_text(std::string_view text);

// A <pre> element that keeps the lines of `text`. It is valid in Markdown too.
std::string html_lines(std::string_view text);

// For one line or table cell of GitHub's or GitLab's Markdown. It links nowhere and calls nobody.
std::string markdown_text(std::string_view text);

// At most `bytes` of `text`, ending in an ellipsis if there was more. Splits no character.
std::string shortened(std::string_view text, std::size_t bytes);

}  // namespace clprobe
