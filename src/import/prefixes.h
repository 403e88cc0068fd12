#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// What a log puts before each line: a time, a line number, the name of a job or a container. No
// tool is known by name. A prefix is whatever stands before the labels of the text's rows, and two
// are the same if they differ only in words that hold a digit, and in the width of their blanks.
class LinePrefixes {
 public:
  LinePrefixes() = default;

  // Throws UserError if the prefixes show that the rows of several programs are mixed.
  explicit LinePrefixes(std::string_view text);

  bool empty() const { return prefixes_.empty(); }
  bool start(std::string_view line) const { return removed_from_line(line).has_value(); }

  // Lines keep their numbers, and those without a prefix stay as they are.
  std::string removed_from(std::string_view text) const;

 private:
  struct Prefix {
    std::string shape;       // with "0" for a word that holds a digit, and " " for any blanks
    std::size_t blanks = 0;  // that always follow it, and so are no indentation
  };

  std::optional<std::string> removed_from_line(std::string_view line) const;
  void refuse_mixed_rows(std::string_view text) const;

  std::vector<Prefix> prefixes_;
};

}  // namespace clprobe
