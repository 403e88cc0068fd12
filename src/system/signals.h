#pragma once

// Whether a library replaces the signal handlers of the program that loads it.

#include <optional>
#include <string>
#include <vector>

namespace clprobe {

// Sets handlers as a language's runtime would. They let each signal end the process as before.
void set_marker_handlers();

// The names of the signals that have another handler since. Empty on Windows.
std::optional<std::vector<std::string>> signals_with_replaced_handlers();

}  // namespace clprobe
