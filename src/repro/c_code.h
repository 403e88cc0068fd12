#pragma once

// Writing plain C.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/trial.h"

namespace clprobe {

// A string literal. Text from a report reaches a program only through this.
std::string c_string(std::string_view text);

// "static const char *const NAME = ...;" with as many literals as the text needs to fit the page.
std::string c_string_constant(std::string_view name, std::string_view text);

std::string c_literal(Element element, std::uint64_t bits);

// An array of size_t, or NULL if there are none.
std::string c_sizes(const std::vector<std::uint64_t>& sizes);

// One or more lines, not indented, with an "@" for each of `numbers`.
struct CStatement {
  std::string text;
  std::vector<std::uint64_t> numbers;

  CStatement& operator+=(const CStatement& next);
};

// The body of a function. Statements in a row that differ only in their numbers become a loop.
class CodeWriter {
 public:
  void add(CStatement statement);
  void add_blank_line();

  // `values[index]`, as a formula where there is one and else through a table.
  std::string column(const std::vector<std::uint64_t>& values, std::string_view index);

  // Indented, and wrapped at 100 columns.
  std::string text();

 private:
  std::string loop(std::span<const CStatement> alike);

  std::vector<CStatement> statements_;
  std::vector<std::vector<std::uint64_t>> tables_;
};

}  // namespace clprobe
