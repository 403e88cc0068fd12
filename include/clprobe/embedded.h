#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// A kernel or page asset compiled into the executable, by its path from the repository's root.
std::string embedded_file(std::string_view path);

// The paths of all of them, in alphabetical order.
std::vector<std::string> embedded_paths();

}  // namespace clprobe
