#pragma once

// OpenCL C before preprocessing, as tokens.

#include <span>
#include <string_view>
#include <vector>

namespace clprobe {

// A word, a number, a literal, one mark, or a whole directive without its line end.
struct Token {
  std::string_view text;  // a part of the text that was read

  bool is_word() const;
  bool is_directive() const { return text.size() > 1 && text.front() == '#'; }
};

// Leaves out comments.
std::vector<Token> tokens_of(std::string_view text);

// What follows a directive's '#'. Never empty.
std::vector<Token> parts_of(const Token& directive);

// The macro of a header's guard, if the tokens start with one: `#ifndef NAME`, `#define NAME`.
std::string_view guard_at(std::span<const Token> tokens);

// The same, only if that guard's #endif ends the tokens.
std::string_view header_guard(std::span<const Token> tokens);

}  // namespace clprobe
