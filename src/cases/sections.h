#pragma once

// The lines of a probe file: headers in `//` comments, with code between them.

#include <string>
#include <string_view>
#include <vector>

#include "cases/case.h"

namespace clprobe {

inline constexpr std::string_view kOpeningKeys = "probe case row";
inline constexpr std::string_view kProbeKeys = "about attribute note deep";
inline constexpr std::string_view kArgumentKeys = "in out inout value local-memory observe";

// Whether `key` is one of the words of `keys`.
bool is_among(std::string_view key, std::string_view keys);

// Every key that a header may have.
const std::vector<std::string>& header_keys();

// A `probe:`, `case:` or `row:` line, and all that stands before the next.
struct FileSection {
  std::vector<HeaderLine> header;
  std::string code;  // only that of a host case keeps its blank lines and `//` lines
};

// A section with a `for:` line comes once for each value. Throws UserError, naming the line.
std::vector<FileSection> sections_of(const std::string& file, std::string_view text,
                                     bool is_built_in);

}  // namespace clprobe
