// What a log puts before each line: a time, a line number, the name of a job or a container. No
// tool is known by name. A prefix is whatever stands before the labels of the text's rows, and two
// are the same if they differ only in words that hold a digit, and in the width of their blanks.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "clprobe/errors.h"
#include "import/dump.h"
#include "import/labels.h"
#include "import/paste.h"
#include "model/text.h"

namespace clprobe {
namespace {

// These bound the work on a huge file.
constexpr std::size_t kMostShapes = 1000;
constexpr std::size_t kMostKeptShapes = 16;
constexpr std::size_t kEnoughLabels = 40;

// A column with more different words than this holds times or line numbers, which may start anew.
constexpr std::size_t kMostPrograms = 16;

std::size_t leading_blanks(std::string_view text) {
  return std::min(text.find_first_not_of(" \t"), text.size());
}

// Takes a word, a run of blanks or one other character from `text`, and returns its shape.
std::string_view take_shape(std::string_view& text) {
  if (leading_blanks(text) > 0) {
    text.remove_prefix(leading_blanks(text));
    return " ";
  }
  const auto length = static_cast<std::size_t>(
      std::find_if_not(text.begin(), text.end(), is_word_character) - text.begin());
  const std::string_view piece = text.substr(0, std::max<std::size_t>(length, 1));
  text.remove_prefix(piece.size());
  return piece.find_first_of("0123456789") == piece.npos ? piece : "0";
}

std::string shape_of(std::string_view text) {
  std::string shape;
  while (!text.empty()) shape += take_shape(text);
  return shape;
}

// What follows the start of `line` that has this shape.
std::optional<std::string_view> after_shape(std::string_view shape, std::string_view line) {
  line.remove_prefix(leading_blanks(line));
  while (!shape.empty()) {
    if (line.empty() || take_shape(line) != take_shape(shape)) return std::nullopt;
  }
  return line;
}

struct ShapeEvidence {
  std::set<std::string> labels;  // a sentence that recurs in a log has only one
  std::size_t blanks = SIZE_MAX;
};

std::map<std::string, ShapeEvidence> shapes_before_labels(std::string_view text) {
  std::map<std::string, ShapeEvidence> shapes;
  while (!text.empty()) {
    const std::string line = without_terminal_codes(take_line(text));
    const auto label = first_label(line);
    if (!label) continue;
    const std::string_view before = std::string_view(line).substr(0, label->start);
    const std::string shape = shape_of(trim(before));
    if (shapes.size() == kMostShapes && !shapes.contains(shape)) continue;
    ShapeEvidence& evidence = shapes[shape];
    if (evidence.labels.size() < kEnoughLabels) evidence.labels.emplace(label->text);
    const std::size_t blanks = before.size() - (before.find_last_not_of(" \t") + 1);
    evidence.blanks = std::min(evidence.blanks, blanks);
  }
  return shapes;
}

struct Prefix {
  std::string shape;       // with "0" for a word that holds a digit, and " " for any blanks
  std::size_t blanks = 0;  // that always follow it, and so are no indentation
};

// Empty if the line has none of them. The shapes are sorted, so of two that fit, the shorter is
// taken.
std::optional<std::string> after_prefix(const std::vector<Prefix>& prefixes,
                                        std::string_view line) {
  const std::string plain = without_terminal_codes(line);
  if (leading_label(plain)) return std::nullopt;
  for (const Prefix& prefix : prefixes) {
    if (const auto rest = after_shape(prefix.shape, plain))
      return std::string(rest->substr(std::min(prefix.blanks, leading_blanks(*rest))));
  }
  return std::nullopt;
}

// A time or a line number moves on. A word that comes back, in text whose labels repeat, names one
// of several programs that take turns.
void refuse_mixed_rows(std::string_view text, const HasPrefix& has_prefix) {
  struct Column {
    std::string word;  // of the row before
    std::set<std::string> earlier;
  };
  std::vector<Column> columns;
  std::set<std::string> labels;
  bool has_repeated_label = false;
  while (!text.empty()) {
    const std::string line = without_terminal_codes(take_line(text));
    const auto label = first_label(line);
    if (!label || label->text.starts_with('"') || !has_prefix(line)) continue;
    has_repeated_label = has_repeated_label || !labels.emplace(label->text).second;
    const std::vector<std::string> words = split(line.substr(0, label->start));
    columns.resize(std::max(columns.size(), words.size()));
    for (std::size_t i = 0; i < words.size(); ++i) {
      Column& column = columns[i];
      if (words[i] == column.word || column.earlier.size() > kMostPrograms) continue;
      if (column.earlier.contains(words[i]) && has_repeated_label) {
        throw UserError(
            fmt::format("it mixes the lines of several programs, marked '{}' and '{}': keep the "
                        "lines of one",
                        words[i], column.word));
      }
      column.earlier.insert(words[i]);
      column.word = words[i];
    }
  }
}

}  // namespace

std::string without_prefixes(std::string text) {
  const std::map<std::string, ShapeEvidence> shapes = shapes_before_labels(text);
  std::size_t most = 0;
  for (const auto& [shape, evidence] : shapes) most = std::max(most, evidence.labels.size());
  std::vector<Prefix> prefixes;
  for (const auto& [shape, evidence] : shapes) {
    const bool is_common = 2 * evidence.labels.size() >= most;
    if (is_common && !shape.empty() && prefixes.size() < kMostKeptShapes)
      prefixes.push_back({shape, evidence.blanks});
  }
  if (prefixes.empty()) return text;
  const auto has_prefix = [&](std::string_view line) {
    return after_prefix(prefixes, line).has_value();
  };
  if (most >= kFewestRows) refuse_mixed_rows(text, has_prefix);

  // A mail program may wrap a log, and a log may hold what a terminal wrapped.
  text = unwrapped(text, has_prefix);
  std::string bare;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    bare.append(after_prefix(prefixes, line).value_or(std::string(line)));
    if (!rest.empty() || text.ends_with('\n')) bare += '\n';
  }
  return bare;
}

}  // namespace clprobe
