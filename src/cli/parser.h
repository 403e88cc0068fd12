#pragma once

#include <string>
#include <vector>

#include "clprobe/errors.h"

namespace clprobe {

// Parses the words after the program's name, and runs their command.
ExitCode run_command_line(std::vector<std::string> words);

}  // namespace clprobe
