#include "import/paste.h"

#include <algorithm>
#include <array>
#include <utility>

#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestTag = 200;

// Only the tags that wrap pasted text: a device may be called "<script>", and clinfo puts its
// errors in angle brackets.
bool is_wrapping_tag(std::string_view tag) {
  constexpr std::array kNames{"pre", "code", "br",      "p",          "div", "span",
                              "tt",  "samp", "details", "blockquote", "td",  "li"};
  if (!tag.starts_with('<') || !tag.ends_with('>')) return false;
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  const std::string name = lower_case(tag.substr(0, tag.find_first_of(" />")));
  return contains(kNames, name);
}

std::size_t opening_markup_length(std::string_view line) {
  const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
  const std::string_view rest = line.substr(indent, kLongestTag);
  if (rest.starts_with('>')) return indent + (rest.starts_with("> ") ? 2 : 1);
  if (rest.starts_with('`')) return indent + 1;
  for (const std::string_view mark : {"[code]", "[CODE]", "{code}", "{noformat}"}) {
    if (rest.starts_with(mark)) return indent + mark.size();
  }
  if (rest.starts_with("<summary>")) {
    const std::size_t end = rest.find("</summary>");
    if (end != rest.npos) return indent + rest.find('>', end) + 1;
  }
  const std::string_view tag = rest.substr(0, rest.find('>') + 1);
  return is_wrapping_tag(tag) ? indent + tag.size() : 0;
}

std::size_t closing_markup_length(std::string_view line) {
  const std::size_t end = line.find_last_not_of(" \t") + 1;
  const std::size_t padding = line.size() - end;
  const std::string_view rest = line.substr(0, end).substr(end - std::min(end, kLongestTag));
  for (const std::string_view mark : {"`", "[/code]", "[/CODE]", "{code}", "{noformat}"}) {
    if (rest.ends_with(mark)) return padding + mark.size();
  }
  const std::string_view tag = rest.substr(std::min(rest.rfind('<'), rest.size()));
  return is_wrapping_tag(tag) ? padding + tag.size() : 0;
}

std::string with_plain_characters(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kSpellings[] = {
      {"&lt;", "<"},     {"&gt;", ">"},        {"&quot;", "\""},    {"&#34;", "\""}, {"&#39;", "'"},
      {"&#x27;", "'"},   {"&nbsp;", " "},      {"&#160;", " "},     {"&amp;", "&"},  {"\\_", "_"},
      {"\xc2\xa0", " "}, {"\xef\xbb\xbf", ""}, {"\xe2\x80\x8b", ""}};
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const std::size_t run = std::min(text.find_first_of("&\\\xc2\xef\xe2", 1), text.size());
    const auto* spelling =
        find_where(kSpellings, [&](const auto& one) { return text.starts_with(one.first); });
    const bool found = spelling != nullptr;
    plain += found ? spelling->second : text.substr(0, run);
    text.remove_prefix(found ? spelling->first.size() : run);
  }
  return plain;
}

// In a page's source, <br> may be all that ends a line.
std::string with_breaks_as_line_ends(std::string text) {
  const auto line_ends = static_cast<std::size_t>(std::count(text.begin(), text.end(), '\n'));
  for (const std::string_view tag : {"<br>", "<br/>", "<br />"}) {
    std::string broken = replace_all(text, tag, "\n");
    const std::size_t breaks = (text.size() - broken.size()) / (tag.size() - 1);
    if (breaks > line_ends + 4) return broken;
  }
  return text;
}

}  // namespace

std::string without_markup(std::string_view text) {
  const std::string plain = with_breaks_as_line_ends(with_plain_characters(text));
  std::string bare;
  bare.reserve(plain.size() + 1);
  for (std::string_view rest = plain; !rest.empty();) {
    std::string_view line = take_line(rest);
    // Markup that closes the last line shows as well as a line end that it is whole.
    const bool whole = !rest.empty() || plain.ends_with('\n') || closing_markup_length(line) > 0;
    while (const std::size_t length = opening_markup_length(line)) line.remove_prefix(length);
    while (const std::size_t length = closing_markup_length(line)) line.remove_suffix(length);
    bare.append(line).append(whole ? "\n" : "");
  }
  return bare;
}

std::string without_terminal_codes(std::string_view line) {
  std::string bare;
  for (std::size_t at = line.find("\x1b["); at != line.npos; at = line.find("\x1b[")) {
    bare += line.substr(0, at);
    const std::size_t last = line.find_first_not_of("0123456789;?", at + 2);
    line.remove_prefix(last == line.npos ? line.size() : last + 1);
  }
  return bare.append(line);
}

}  // namespace clprobe
