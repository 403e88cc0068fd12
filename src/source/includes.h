#pragma once

// Following #include without a compiler.

#include <functional>
#include <optional>
#include <string>

namespace clprobe {

struct HeaderFile {
  std::string path;
  std::string text;
  std::string name;  // by which a text that has it in place calls it, if not by its path
};

// Looks for the header that an #include names. `includer` is the path of the header that has the
// #include, and is empty for the source itself.
using FindHeader =
    std::function<std::optional<HeaderFile>(const std::string& name, const std::string& includer)>;

// Puts each header that is found in the place of its #include, between #line directives.
std::string with_headers_in_place(const std::string& text, const std::string& name,
                                  const FindHeader& find);

// Gives each #include of a header that is found that header's path, and keeps the lines' numbers.
std::string with_full_includes(const std::string& text, const FindHeader& find);

// A file's name as #line has it: not every compiler takes escapes there.
std::string line_name(std::string name);

}  // namespace clprobe
