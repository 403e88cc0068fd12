#pragma once

#include <filesystem>
#include <string_view>

namespace clprobe {

// Make every path from text with this. On Windows our text is UTF-8, as path::string() gives it,
// and path's own constructor takes it for something else.
std::filesystem::path path_of(std::string_view text);

}  // namespace clprobe
