#pragma once

#include <string>

namespace clprobe {

// UTF-8 or UTF-16 bytes as UTF-8, with no byte order mark and "\n" for every line end. Bytes that
// are neither are left as they are.
std::string decode_text(std::string bytes);

}  // namespace clprobe
