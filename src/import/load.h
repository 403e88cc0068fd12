#pragma once

// Reading the files that users hand to clprobe. A path of "-" is standard input. The functions
// throw UserError, naming the file and the cause.

#include <cstddef>
#include <string>
#include <string_view>

#include "clprobe/report.h"

namespace clprobe {

inline constexpr std::size_t kMaxInputBytes = std::size_t{64} << 20U;

std::string read_bytes(const std::string& path);

// The file as UTF-8 with no byte order mark and "\n" for every line end.
std::string read_text(const std::string& path);

// A saved report, clinfo's output or an application's listing. Applies no rules.
Report load_report(const std::string& path);

// How a message names the file.
std::string input_name(const std::string& path);

// Reads a saved report, any form of clinfo's output or an application's listing from decoded text,
// whatever surrounds it. Throws UserError, naming the cause, if the text holds none of them.
Report import_report(std::string_view text);

}  // namespace clprobe
