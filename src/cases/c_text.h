#pragma once

// The little that cases need to know of C and OpenCL C source.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// The lexer's tokens, with each directive taken apart, since a macro may hold any code.
std::vector<std::string> c_tokens(std::string_view code);

// How many brackets of any kind the code leaves open.
int open_brackets(std::string_view code);

struct Signature {
  std::string name;
  // Empty where a macro hides them.
  std::optional<std::vector<std::string>> parameters;
};

// The last void function whose definition starts with `keyword`, or with "__" and that.
std::optional<Signature> last_function(std::string_view code, std::string_view keyword);

// Those of `library`'s definitions that `code` needs, in their order, each with a blank line after
// it. A definition is a paragraph that starts in the first column, and uses only earlier ones.
std::string definitions_for(std::string_view code, std::string_view library);

// `library` without the macros that neither it nor `code` uses, and without their comments.
std::string without_unused_macros(std::string_view library, std::string_view code);

}  // namespace clprobe
