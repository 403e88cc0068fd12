#include <algorithm>
#include <optional>
#include <utility>

#include "import/labels.h"
#include "import/paste.h"
#include "import/rows.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kNarrowestMail = 66;  // 72 columns, less some quote marks
constexpr std::size_t kWidestMail = 132;
constexpr std::size_t kNarrowestTerminal = 72;
constexpr std::size_t kUsualTerminal = 80;
constexpr std::size_t kWidestTerminal = 400;
constexpr std::size_t kTabStop = 8;

struct PastedLine {
  std::string_view text;
  bool starts_row = false;
  bool lacks_value = false;  // it ends with a label
};

PastedLine take_pasted_line(std::string_view& text, const HasPrefix& has_prefix) {
  const std::string_view line = take_line(text);
  const bool is_prefixed = has_prefix && has_prefix(line);
  const auto label = is_prefixed ? first_label(line) : leading_label(line);
  return {line, is_prefixed || (label && !has_prefix), label && !label->has_value};
}

std::size_t columns_with_tabs(std::string_view line) {
  std::size_t columns = 0;
  for (const char c : line) columns += c == '\t' ? kTabStop - columns % kTabStop : 1;
  return columns;
}

bool is_indented(std::string_view line) {
  return line.empty() || line[0] == ' ' || line[0] == '\t';
}

std::string_view first_word_of(std::string_view line) {
  return line.substr(0, line.find_first_of(" \t"));
}

// A rule, a shell's prompt or a log's "[tag]".
bool stands_alone(std::string_view line) {
  const std::string_view word = first_word_of(line);
  const bool is_rule = line.size() > 2 && std::ranges::none_of(line, is_word_character);
  const bool is_tag = word.starts_with('[') && word.ends_with(']') && !word.starts_with("[0x");
  return is_rule || is_tag || word.find('$') != word.npos;
}

// The end of "cl_khr_icd   0x400000 (1.0.0)".
bool is_bare_version(std::string_view line) {
  line = trim(line);
  return (line.starts_with("0x") || line.starts_with('(')) &&
         line.find_first_not_of("0123456789abcdefx.() ") == line.npos;
}

enum class LineBreak {
  not_wrapped,  // the next line starts a row, or is nothing that wrapping leaves
  too_early,    // the next line starts no row, though its first word would have fitted
  before_word,
  at_width,  // perhaps inside a word
};

LineBreak break_between(const PastedLine& line, const PastedLine& next, std::size_t width) {
  if (next.starts_row || trim(next.text).empty() || trim(line.text).empty())
    return LineBreak::not_wrapped;
  if (is_bare_version(next.text) && line.text.size() != width) return LineBreak::before_word;
  const bool is_full = line.text.size() == width;
  if (is_full && !is_version_entry(line.text) && !label_by_layout(next.text)) {
    if (!line.text.ends_with(' ')) return LineBreak::at_width;
    if (!stands_alone(next.text)) return LineBreak::before_word;
  }
  if (is_indented(next.text) || stands_alone(next.text)) return LineBreak::not_wrapped;
  const std::size_t needed = columns_with_tabs(line.text) + first_word_of(next.text).size() + 2;
  const bool is_wrapped = line.lacks_value || needed > std::max(width, kNarrowestMail);
  return is_wrapped ? LineBreak::before_word : LineBreak::too_early;
}

std::string_view longest_row(std::string_view text, const HasPrefix& has_prefix) {
  std::string_view longest;
  while (!text.empty()) {
    const PastedLine line = take_pasted_line(text, has_prefix);
    if (line.starts_row && line.text.size() > longest.size()) longest = line.text;
  }
  return longest;
}

// Whether another line is as long, and ends otherwise. Identical devices have equal lines.
bool has_line_as_long(std::string_view text, std::string_view longest) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (line.size() == longest.size() && !longest.ends_with(line.substr(kValueColumn))) return true;
  }
  return false;
}

// Of the breaks that end a row's first line.
struct BreakCounts {
  std::size_t too_early = 0;
  std::size_t short_of_width = 0;  // which no terminal makes
  std::size_t at_width = 0;
  std::size_t at_width_unindented = 0;
  std::size_t like_mail = 0;  // but for the last row's, after which anything may follow
};

BreakCounts count_breaks(std::string_view text, const HasPrefix& has_prefix, std::size_t width) {
  BreakCounts counts;
  bool was_like_mail = false;
  for (PastedLine line; !text.empty();) {
    const PastedLine next = take_pasted_line(text, has_prefix);
    if (next.starts_row && std::exchange(was_like_mail, false)) ++counts.like_mail;
    const bool is_driver_message = first_word_of(next.text).ends_with(':');
    const LineBreak kind = line.starts_row && !is_driver_message ? break_between(line, next, width)
                                                                 : LineBreak::not_wrapped;
    if (kind == LineBreak::too_early) {
      ++counts.too_early;
    } else if (kind != LineBreak::not_wrapped) {
      const bool is_full = line.text.size() == width;
      was_like_mail = !is_indented(next.text);
      ++(is_full ? counts.at_width : counts.short_of_width);
      if (is_full && was_like_mail) ++counts.at_width_unindented;
    }
    line = next;
  }
  return counts;
}

enum class Wrapping { none, terminal, mail };

Wrapping wrapping_of(std::string_view text, const HasPrefix& has_prefix, std::string_view longest) {
  const std::size_t width = longest.size();
  if (width > kWidestTerminal) return Wrapping::none;
  const BreakCounts breaks = count_breaks(text, has_prefix, width);
  const bool is_seldom_short = 4 * breaks.short_of_width <= breaks.at_width;
  // Mail is narrower than the usual terminal, and a line or two of it may fill the width by chance.
  const bool is_wide_enough =
      width >= kUsualTerminal || (width >= kNarrowestTerminal && breaks.at_width > 2);
  if (is_seldom_short && is_wide_enough) {
    const bool is_usual = width == kUsualTerminal && breaks.at_width_unindented > 0;
    if (is_usual || has_line_as_long(text, longest)) return Wrapping::terminal;
  }
  const bool is_mail = width <= kWidestMail && breaks.like_mail > breaks.too_early;
  return is_mail ? Wrapping::mail : Wrapping::none;
}

// What a mail program may have dropped at the end of the line.
std::size_t lost_blanks(const PastedLine& line, std::size_t width) {
  const std::string_view text = line.text;
  if (line.lacks_value) return std::max(kValueColumn, text.size() + 2) - text.size();
  const bool ends_in_hyphen =
      text.size() > 1 && text.ends_with('-') && is_word_character(text[text.size() - 2]);
  const bool is_broken_word =
      text.find(' ') == text.npos && (text.size() == width || text.size() == width + 1);
  return ends_in_hyphen || is_broken_word || text.ends_with(' ') ? 0 : 1;
}

// The blanks that stand for the break; empty if the break stays.
std::optional<std::size_t> joint_between(const PastedLine& line, const PastedLine& next,
                                         std::size_t width, Wrapping wrapping) {
  if (wrapping == Wrapping::terminal) {
    const bool is_broken = line.text.size() == width && !next.starts_row &&
                           !is_version_entry(line.text) && !label_by_layout(next.text);
    return is_broken ? std::optional<std::size_t>(0) : std::nullopt;
  }
  const LineBreak kind = break_between(line, next, width);
  const bool is_broken =
      kind == LineBreak::before_word ||
      (kind == LineBreak::at_width &&
       (is_bare_version(next.text) || !(is_indented(next.text) || stands_alone(next.text))));
  return is_broken ? std::optional(lost_blanks(line, width)) : std::nullopt;
}

// Empty if the text shows no wrapping.
std::optional<std::string> with_lines_joined(std::string_view text, const HasPrefix& has_prefix) {
  const std::string_view longest = longest_row(text, has_prefix);
  const Wrapping wrapping = wrapping_of(text, has_prefix, longest);
  if (wrapping == Wrapping::none) return std::nullopt;

  std::string_view rest = text;
  PastedLine line = take_pasted_line(rest, has_prefix);
  std::string joined(line.text);
  while (!rest.empty()) {
    const PastedLine next = take_pasted_line(rest, has_prefix);
    const auto blanks = joint_between(line, next, longest.size(), wrapping);
    joined.append(blanks.value_or(1), blanks ? ' ' : '\n').append(next.text);
    line = next;
  }
  if (text.ends_with('\n')) joined += '\n';
  return joined;
}

// The blanks before every line from the first row to the last. Two blanks are clinfo's own.
std::string_view margin_of(std::string_view text) {
  std::optional<std::string_view> least;
  std::string_view margin;
  while (!text.empty()) {
    const PastedLine line = take_pasted_line(text, {});
    if (trim(line.text).empty() || (!least && !line.starts_row)) continue;
    const std::string_view indent = line.text.substr(0, line.text.find_first_not_of(" \t"));
    if (!least || indent.size() < least->size()) least = indent;
    if (line.starts_row) margin = *least;
  }
  return margin == "  " ? "" : margin;
}

}  // namespace

std::string unwrapped(std::string_view text, const HasPrefix& has_prefix) {
  if (const std::string_view margin = has_prefix ? "" : margin_of(text); !margin.empty()) {
    const std::string flush =
        replace_all("\n" + std::string(text), "\n" + std::string(margin), "\n").substr(1);
    if (auto joined = with_lines_joined(flush, has_prefix)) return std::move(*joined);
  }
  return with_lines_joined(text, has_prefix).value_or(std::string(text));
}

}  // namespace clprobe
