#include "source/lexer.h"

#include <algorithm>

#include "model/text.h"

namespace clprobe {
namespace {

// The length of the comment or the blank at the start of `text`; 0 for a line end or a token.
std::size_t blank_length(std::string_view text) {
  if (text[0] == ' ' || text[0] == '\t' || text[0] == '\r' || text[0] == '\f') return 1;
  if (text.starts_with("\\\n")) return 2;
  if (text.starts_with("\\\r\n")) return 3;
  if (text[0] != '/') return 0;
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (!text.starts_with("//")) return 0;
  std::size_t end = text.find('\n');
  while (end != std::string_view::npos && text[end - 1] == '\\') end = text.find('\n', end + 1);
  return std::min(end, text.size());
}

std::size_t token_length(std::string_view text) {
  std::size_t length = 1;
  if (is_word_character(text[0])) {
    while (length < text.size() && is_word_character(text[length])) ++length;
  } else if (text[0] == '"' || text[0] == '\'') {
    while (length < text.size() && text[length] != text[0] && text[length] != '\n')
      length += text[length] == '\\' ? 2 : 1;
    if (length < text.size() && text[length] == text[0]) ++length;
  }
  return std::min(length, text.size());
}

std::vector<Token> read_tokens(std::string_view text, bool at_line_start) {
  std::vector<Token> tokens;
  bool in_directive = false;
  while (!text.empty()) {
    std::size_t length = blank_length(text);
    if (length == 0 && text[0] == '\n') {
      length = 1;
      at_line_start = true;
      in_directive = false;
    } else if (length == 0) {
      length = token_length(text);
      if (in_directive) {
        tokens.back().text = {tokens.back().text.data(), text.data() + length};
      } else {
        tokens.push_back({text.substr(0, length)});
        in_directive = at_line_start && text[0] == '#';
      }
      at_line_start = false;
    }
    text.remove_prefix(length);
  }
  return tokens;
}

}  // namespace

bool Token::is_word() const {
  return is_word_character(text[0]) && (text[0] < '0' || text[0] > '9');
}

std::vector<Token> tokens_of(std::string_view text) { return read_tokens(text, true); }

std::vector<Token> parts_of(const Token& directive) {
  return read_tokens(directive.text.substr(1), false);
}

std::string_view guard_at(std::span<const Token> tokens) {
  if (tokens.size() < 2 || !tokens[0].is_directive() || !tokens[1].is_directive()) return {};
  const std::vector<Token> test = parts_of(tokens[0]);
  const std::vector<Token> definition = parts_of(tokens[1]);
  if (test.size() != 2 || test[0].text != "ifndef" || definition[0].text != "define") return {};
  const bool is_bare = definition.size() == 2 || definition.back().text == "1";
  return is_bare && definition[1].text == test[1].text ? test[1].text : std::string_view();
}

std::string_view header_guard(std::span<const Token> tokens) {
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string_view directive = tokens[i].is_directive() ? parts_of(tokens[i])[0].text : "";
    if (directive.starts_with("if")) ++depth;
    if (directive == "endif") --depth;
    if ((depth == 0 && i + 1 < tokens.size()) || (depth == 1 && directive.starts_with("el")))
      return {};
  }
  return guard_at(tokens);
}

}  // namespace clprobe
