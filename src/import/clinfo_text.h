#pragma once

#include <string_view>
#include <vector>

#include "import/dump.h"

namespace clprobe {

// Each run of clinfo in text that is free of markup: the plain form, --raw, or AMD's layout.
std::vector<Dump> read_clinfo_text(std::string_view text);

}  // namespace clprobe
