#include "model/text.h"

#include "model/units.h"

#define UTF8PROC_STATIC
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <set>

namespace clprobe {
namespace {

struct Character {
  std::optional<char32_t> code;  // empty for a byte that is not UTF-8
  std::size_t length = 1;
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                       static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (length < 0) return {};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(length)};
}

bool steers_terminal(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
         code == 0xfffe || code == 0xffff;
}

std::size_t columns_of(const Character& character) {
  return utf8proc_charwidth(static_cast<utf8proc_int32_t>(character.code.value_or('?')));
}

// How many bytes of `text` fit in `width` columns; at least one character.
std::size_t bytes_that_fit(std::string_view text, std::size_t width) {
  std::size_t bytes = 0;
  for (std::size_t columns = 0; bytes < text.size();) {
    const Character next = first_character(text.substr(bytes));
    columns += columns_of(next);
    if (columns > width && bytes > 0) break;
    bytes += next.length;
  }
  return bytes;
}

// Two neighbours that are swapped count as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  std::vector<std::size_t> two_above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    two_above.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({replace, above[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

bool contains_ignoring_case(std::string_view text, std::string_view part) {
  return lower_case(text).find(lower_case(part)) != std::string::npos;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find_first_of(separators), text.size());
    if (end > 0) parts.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string some_of(const std::vector<std::string>& names, std::size_t most) {
  if (names.size() <= most || names.size() - most == 1) return join(names, ", ");
  const auto end = names.begin() + static_cast<std::ptrdiff_t>(most);
  return fmt::format("{} and {} more", join({names.begin(), end}, ", "),
                     grouped(names.size() - most));
}

std::string listed_with_and(const std::vector<std::string>& names, std::size_t most) {
  if (names.size() < 2) return join(names, "");
  if (names.size() - 1 > most) return some_of(names, most);
  return join({names.begin(), names.end() - 1}, ", ") + " and " + names.back();
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); !from.empty() && at != std::string_view::npos;
       at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number, hex ? 16 : 10);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const auto [code, length] = first_character(text);
    if (!code) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    } else if (*code == '\t' || *code == '\n' || *code == '\r') {
      safe += ' ';
    } else if (!steers_terminal(*code)) {
      safe += text.substr(0, length);
    } else if (*code < 0x80) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned>(*code));
    } else {
      safe += fmt::format("\\u{:04x}", static_cast<unsigned>(*code));
    }
    text.remove_prefix(length);
  }
  return safe;
}

std::string without_workflow_commands(std::string_view text) {
  std::string safe;
  bool at_line_start = true;  // the runner skips leading white space, Unicode's included
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const std::string_view rest = text.substr(at);
    safe += c;
    if ((at_line_start && rest.starts_with("::")) || rest.starts_with("##[")) safe += ' ';
    const bool may_be_space = c == ' ' || static_cast<unsigned char>(c) >= 0x80;
    at_line_start = c == '\n' || (at_line_start && may_be_space);
  }
  return safe;
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view kPlain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:";
  if (!text.empty() && text.find_first_not_of(kPlain) == text.npos) return std::string(text);
  if (printable(text) == text)
    return "'" + replace_all(replace_all(text, "'", R"('\'')"), "##[", "##''[") + "'";
  std::string escaped = "$'";
  for (const char c : text) {
    const bool is_plain = kPlain.find(c) != kPlain.npos;
    escaped +=
        is_plain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return escaped + "'";
}

std::size_t display_width(std::string_view text) {
  std::size_t columns = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    columns += columns_of(next);
    text.remove_prefix(next.length);
  }
  return columns;
}

std::string pad_right(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, display_width(text)), ' ');
}

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  std::vector<std::string> lines;
  for (text = trim(text); !text.empty();) {
    std::size_t end = bytes_that_fit(text, width);
    if (end < text.size()) {
      const std::size_t space = text.substr(0, end + 1).rfind(' ');
      if (space != std::string_view::npos) end = space;
    }
    lines.emplace_back(trim(text.substr(0, end)));
    text = trim(text.substr(end));
  }
  return lines;
}

std::string tail(std::string_view text, std::size_t bytes) {
  text = trim(text);
  if (text.size() <= bytes) return std::string(text);
  text.remove_prefix(text.size() - bytes);
  const std::size_t line_end = text.find('\n');
  return std::string(line_end == std::string_view::npos ? text : text.substr(line_end + 1));
}

std::optional<std::string> suggestion(std::string_view word,
                                      const std::vector<std::string>& candidates) {
  const auto plain = [](std::string_view text) { return replace_all(lower_case(text), "_", "-"); };
  const std::string wanted = plain(word.substr(0, 200));
  std::size_t most_edits = std::min<std::size_t>((wanted.size() + 1) / 4, 3);
  std::optional<std::string> closest;
  std::set<std::string> begun;
  for (const std::string& candidate : candidates) {
    const std::string name = plain(candidate);
    if (wanted.size() >= 3 && name.starts_with(wanted)) begun.insert(candidate);
    if (name.size() > wanted.size() + most_edits) continue;
    const std::size_t edits = edit_distance(wanted, name);
    if (edits > most_edits || (closest && edits == most_edits)) continue;
    closest = candidate;
    most_edits = edits;
  }
  return !closest && begun.size() == 1 ? *begun.begin() : closest;
}

std::string suggestion_clause(std::string_view word, const std::vector<std::string>& candidates) {
  const auto near_one = suggestion(word, candidates);
  return near_one ? fmt::format("; the nearest is '{}'", *near_one) : "";
}

}  // namespace clprobe
