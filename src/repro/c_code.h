#pragma once

// Writing short, plain C.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// A string literal. Text from a report reaches a program only through this.
std::string c_string(std::string_view text);

// One or more lines, with an "@" for each of `numbers`.
struct Statement {
  std::string text;
  std::vector<std::uint64_t> numbers;

  Statement& operator+=(const Statement& next);
};

// The body of a function. Statements in a row that differ only in their numbers become a loop.
class CodeWriter {
 public:
  void add(Statement statement);
  // Puts a short line beside the one before it, if that was added the same way.
  void add_beside(Statement statement);

  // `values[index]`, as a formula where there is one and else through a table.
  std::string column(const std::vector<std::uint64_t>& values, std::string_view index);

  std::string text();

 private:
  struct Entry {
    Statement statement;
    bool beside = false;
  };

  std::string loop(const std::vector<Entry>::const_iterator& first, std::size_t count);

  std::vector<Entry> entries_;
  std::vector<std::vector<std::uint64_t>> tables_;
};

}  // namespace clprobe
