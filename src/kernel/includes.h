#pragma once

// Following #include without a compiler.

#include <filesystem>
#include <string>
#include <vector>

namespace clprobe {

// Gives each #include of a file in `folder` its full path, and keeps the lines' numbers. A compiler
// that is handed text would look in the working directory first.
std::string with_full_includes(const std::string& text, const std::filesystem::path& folder);

// Puts each header in the place of its first #include, between #line directives. A header is looked
// for beside the file that names it, starting from `folder`, and then in `search`.
std::string with_headers_in_place(const std::string& text, const std::string& name,
                                  const std::filesystem::path& folder,
                                  const std::vector<std::filesystem::path>& search);

}  // namespace clprobe
