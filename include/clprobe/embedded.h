#pragma once

#include <string>
#include <string_view>

namespace clprobe {

// A kernel or page asset compiled into the executable, by its path from the repository's root.
std::string embedded_file(std::string_view path);

}  // namespace clprobe
