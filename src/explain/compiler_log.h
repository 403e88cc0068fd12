#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// The ids of the topics that a compiler's messages, or a program's, speak of; the cause first.
std::vector<std::string> ids_in_log(std::string_view log);

}  // namespace clprobe
