#include "cases/sections.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <map>
#include <optional>
#include <utility>

#include "cases/c_text.h"
#include "cases/typos.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::string_view kOtherKeys =
    "title clause impact workaround optional risky spoils-context after options global local "
    "offset memory names warm-up within needs source for fault-in wrong-means";

constexpr std::size_t kMostCasesInFile = 2000;

constexpr const char* kNoProbeLine = "the file must start with a line such as '// probe: my-probe'";

// A `//` comment that starts with one word and a colon, whether or not that word is a key.
std::optional<HeaderLine> keyed_comment(std::string_view line) {
  line = trim(line);
  const std::size_t colon = line.find(':');
  if (!line.starts_with("//") || colon == std::string_view::npos) return std::nullopt;
  const std::string key = lower_case(trim(line.substr(2, colon - 2)));
  if (split(key).size() != 1) return std::nullopt;
  // Source keeps its indentation.
  const bool keeps_blanks = key == "source" && line.size() > colon + 2;
  return HeaderLine{
      key, std::string(keeps_blanks ? line.substr(colon + 2) : trim(line.substr(colon + 1)))};
}

bool is_key(const std::string& word) { return contains(header_keys(), word); }

// Whether the text goes on with a header line that opens no section.
bool continues_header(std::string_view text) {
  const std::optional<HeaderLine> next = keyed_comment(take_line(text));
  return next && is_key(next->key) && !is_among(next->key, kOpeningKeys);
}

// A comment is a header line if it starts with a known key. Beside one, any other key is a slip.
class SectionReader {
 public:
  SectionReader(bool looks_for_typos, bool keeps_comments)
      : looks_for_typos_(looks_for_typos), keeps_comments_(keeps_comments) {}

  std::vector<FileSection> take() { return std::move(sections_); }

  // `rest` is the text after this line.
  void read_line(std::string_view line, const std::string& place, std::string_view rest) {
    const HeaderLine here{.place = place};
    const bool was_in_header = std::exchange(in_header_, false);
    if (trim(line).empty()) return set_aside("");
    if (std::ranges::any_of(line, [](unsigned char c) { return c < ' ' && std::isspace(c) == 0; }))
      here.refuse("this line has a control character, such as a terminal's colour code");

    const std::optional<HeaderLine> keyed = keyed_comment(line);
    if (keyed && is_key(keyed->key) && (line.starts_with("//") || was_in_header))
      return add_header_line({keyed->key, keyed->text, place});
    const bool is_comment = trim(line).starts_with("//");
    const bool is_continued =
        was_in_header && (trim(line).starts_with("//  ") || trim(line).starts_with("//\t"));
    if (was_in_header && keyed && !is_continued) {
      here.refuse(fmt::format("'{}' is not a key of a header{}", keyed->key,
                              suggestion_clause(keyed->key, header_keys())));
    }
    if (looks_for_typos_) refuse_typo(line, here, rest, is_continued);

    in_header_ = was_in_header && is_comment;
    if (is_continued) {
      sections_.back().header.back().text += " " + std::string(trim(trim(line).substr(2)));
    } else if (is_comment) {
      set_aside(line);
    } else {
      if (sections_.empty()) here.refuse(kNoProbeLine);
      sections_.back().code += std::exchange(before_code_, "");
      sections_.back().code += std::string(line.substr(0, line.find_last_not_of(" \t") + 1)) + "\n";
    }
  }

 private:
  // A comment or a blank line belongs to the code only if code follows it, and not a header.
  void set_aside(std::string_view line) {
    if (keeps_comments_) before_code_ += std::string(line) + "\n";
  }

  void add_header_line(const HeaderLine& line) {
    before_code_.clear();
    if (is_among(line.key, kOpeningKeys)) sections_.emplace_back();
    if (sections_.empty()) line.refuse(kNoProbeLine);
    if (line.text.empty()) line.refuse(fmt::format("'{}:' has no value", line.key));
    sections_.back().header.push_back(line);
    in_header_ = true;
  }

  // Within a function, a comment is about the code. A continued line may start with any word.
  void refuse_typo(std::string_view line, const HeaderLine& here, std::string_view rest,
                   bool is_continued) const {
    const std::optional<std::string> key = intended_key(line, continues_header(rest));
    if (!key || (is_continued && key != "row")) return;
    if (!sections_.empty() && open_brackets(sections_.back().code) > 0) return;
    here.refuse(fmt::format(
        "this looks like a header line, but would be ignored: start it with '// {}:' in the first "
        "column, or with '// //' to leave it out",
        *key));
  }

  bool looks_for_typos_;
  bool keeps_comments_;
  std::string before_code_;
  bool in_header_ = false;
  std::vector<FileSection> sections_;
};

// "T = int uint", or with several names "OP SUM = add 5 | sub 3 - 4": a copy of the section for
// each value, with $T replaced by it. Of several names, the last takes all the words that are left.
// A lone "-" stands for nothing.
void expand_loops(FileSection section, std::vector<FileSection>& expanded) {
  const auto loop = std::find_if(section.header.begin(), section.header.end(),
                                 [](const HeaderLine& line) { return line.key == "for"; });
  if (loop == section.header.end()) return expanded.push_back(std::move(section));
  const HeaderLine line = *loop;
  section.header.erase(loop);
  const std::size_t equals = line.text.find('=');
  const std::vector<std::string> names = split(line.text.substr(0, equals));
  const std::vector<std::string> rounds =
      split(line.text.substr(equals + 1), names.size() > 1 ? "|" : " \t");
  if (equals == std::string::npos || names.empty() || rounds.empty() ||
      section.header.front().key == "probe")
    line.refuse("write 'for: T = int uint' under a 'case:' or 'row:' line");
  for (const std::string& round : rounds) {
    std::vector<std::string> values = split(round);
    if (values.size() < names.size())
      line.refuse(fmt::format("'{}' has fewer values than there are names", trim(round)));
    const auto last = values.begin() + static_cast<std::ptrdiff_t>(names.size()) - 1;
    *last = join(std::vector(last, values.end()), " ");
    std::map<std::string, std::string, std::greater<>> value_of;  // $TYPE before $T
    for (std::size_t i = 0; i < names.size(); ++i)
      value_of["$" + names[i]] = values[i] == "-" ? "" : values[i];
    FileSection copy = section;
    for (const auto& [name, value] : value_of) {
      for (HeaderLine& other : copy.header) other.text = replace_all(other.text, name, value);
      copy.code = replace_all(copy.code, name, value);
    }
    expand_loops(std::move(copy), expanded);
    if (expanded.size() > kMostCasesInFile)
      line.refuse(fmt::format("this makes over {} cases", kMostCasesInFile));
  }
}

}  // namespace

bool is_among(std::string_view key, std::string_view keys) {
  return fmt::format(" {} ", keys).find(fmt::format(" {} ", key)) != std::string::npos;
}

const std::vector<std::string>& header_keys() {
  static const std::vector<std::string> keys =
      split(fmt::format("{} {} {} {}", kOpeningKeys, kProbeKeys, kArgumentKeys, kOtherKeys));
  return keys;
}

std::vector<FileSection> sections_of(const std::string& file, std::string_view text,
                                     bool is_built_in) {
  // A test looks for typos in the built-in files, so that every command starts sooner.
  SectionReader reader(!is_built_in, is_built_in && file.ends_with(".c"));
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = take_line(text);
    reader.read_line(line, fmt::format("{}:{}", file, number), text);
  }
  std::vector<FileSection> sections;
  for (FileSection& section : reader.take()) expand_loops(std::move(section), sections);
  return sections;
}

}  // namespace clprobe
