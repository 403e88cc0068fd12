#pragma once

#include <string>
#include <string_view>

#include "import/prefixes.h"

namespace clprobe {

// Joins the lines that a mail program broke between words, or a terminal at its width. Text that
// shows no such breaks stays as it is. A line with one of `prefixes` starts a row.
std::string unwrapped(std::string_view text, const LinePrefixes& prefixes = {});

}  // namespace clprobe
