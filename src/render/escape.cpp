#include "render/escape.h"

#include "model/text.h"

namespace clprobe {
namespace {

// Empty for a character that needs none.
std::string_view html_entity(char c) {
  if (c == '&') return "&amp;";
  if (c == '<') return "&lt;";
  if (c == '>') return "&gt;";
  return c == '"' ? "&quot;" : "";
}

// An underscore inside a word is plain, which keeps CL_DEVICE_NAME readable in the source.
bool is_markdown_mark(std::string_view before, std::string_view rest) {
  const bool inside_word = !before.empty() && is_letter_or_digit(before.back()) &&
                           rest.size() > 1 && is_letter_or_digit(rest[1]);
  if (rest[0] == '_') return !inside_word;
  if (rest[0] == ':') return rest.size() > 1 && rest[1] != ' ' && !inside_word;  // a URL, an emoji
  if (rest[0] == '.') return before.ends_with("www");
  if (before.empty() && (rest[0] == '-' || rest[0] == '+' || rest[0] == '=')) return true;
  return std::string_view("\\`*[]|~$#").find(rest[0]) != std::string_view::npos;
}

}  // namespace

std::string html_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    const std::string_view entity = html_entity(c);
    escaped += entity.empty() ? std::string_view(&c, 1) : entity;
  }
  return escaped;
}

std::string markdown_text(std::string_view text) { return markdown_span(trim(text)); }

std::string markdown_span(std::string_view text) {
  const std::string safe = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < safe.size(); ++at) {
    const std::string_view rest = std::string_view(safe).substr(at);
    if (is_markdown_mark(std::string_view(safe).substr(0, at), rest)) escaped += '\\';
    const std::string_view entity = rest[0] == '"' ? "" : html_entity(rest[0]);
    escaped += entity.empty() ? rest.substr(0, 1) : entity;
    // Trackers find @name and #12 after rendering, so only a character between them helps.
    const char next = rest.size() > 1 ? rest[1] : ' ';
    if ((rest[0] == '@' && is_letter_or_digit(next)) ||
        (rest[0] == '#' && next >= '0' && next <= '9')) {
      escaped += "&#8203;";
    }
  }
  return escaped;
}

std::vector<ProseSpan> prose_spans(std::string_view text) {
  std::vector<ProseSpan> spans;
  for (std::size_t open = text.find('`'); open != std::string_view::npos; open = text.find('`')) {
    const std::size_t close = text.find('`', open + 1);
    if (close == std::string_view::npos) break;
    // Code that is empty, or that touches the code before it, would run their marks together.
    const bool is_code = close > open + 1 && (open > 0 || spans.empty() || !spans.back().is_code);
    spans.push_back({text.substr(0, is_code ? open : close + 1)});
    if (is_code) spans.push_back({text.substr(open + 1, close - open - 1), true});
    text.remove_prefix(close + 1);
  }
  spans.push_back({text});
  return spans;
}

std::vector<std::string> code_lines(std::string_view text) {
  std::vector<std::string> lines;
  text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    lines.push_back(printable(line.substr(0, line.find_last_not_of(" \t\r") + 1)));
  }
  return lines;
}

std::string shortened(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xc0U) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + "…";
}

}  // namespace clprobe
