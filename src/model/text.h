#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// Of ASCII, whatever the locale.
inline bool is_letter_or_digit(char c) {
  return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}
inline bool is_word_character(char c) { return is_letter_or_digit(c) || c == '_'; }

std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
bool contains_ignoring_case(std::string_view text, std::string_view part);

// Removes the first line from `text` and returns it without its line end.
std::string_view take_line(std::string_view& text);
// The non-empty pieces between any of `separators`.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\r\n");
std::string join(const std::vector<std::string>& parts, std::string_view separator);
// "a, b and 5 more".
std::string some_of(const std::vector<std::string>& names, std::size_t most);
// "a, b and c", or as some_of() if that would leave out two or more.
std::string listed_with_and(const std::vector<std::string>& names, std::size_t most = SIZE_MAX);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The whole of `text` as a decimal number, or a hexadecimal one after "0x".
std::optional<std::uint64_t> parse_number(std::string_view text);

// Foreign text as one line that is safe on a terminal: controls, direction overrides and bytes
// that are not UTF-8 become visible escapes such as \x1b; tabs and line ends become spaces.
std::string printable(std::string_view text);

// GitHub's runner obeys commands wherever it finds them in a job's log. This breaks up any that
// foreign text would otherwise spell.
std::string without_workflow_commands(std::string_view text);

// Foreign text as one word of a suggested command: quoted if need be, and safe in a terminal or
// log.
std::string shell_word(std::string_view text);

// These three take text that is already printable, and count terminal columns.
std::size_t display_width(std::string_view text);
std::string pad_right(std::string_view text, std::size_t width);
std::vector<std::string> wrap(std::string_view text, std::size_t width);

// The last `bytes` of `text` at most, from the start of a line where there is one.
std::string tail(std::string_view text, std::size_t bytes);

// The candidate that `word` may be a slip for: a few edits away, or the only one that it begins.
std::optional<std::string> suggestion(std::string_view word,
                                      const std::vector<std::string>& candidates);

// "; the nearest is 'x'" for the suggestion, to go on a sentence; empty if there is none.
std::string suggestion_clause(std::string_view word, const std::vector<std::string>& candidates);

}  // namespace clprobe
