#pragma once

// Guards for commands that take several files.

#include <string>
#include <vector>

#include "cli/command.h"

namespace clprobe {

// Like text_option(), but refuses an empty name: an unset shell variable must not turn a check off.
Option path_option(std::string names, std::string help, std::string& target);

// Throws UserError if an output would replace an input or another output, or if standard input is
// named twice. Empty names are skipped.
void require_separate(const std::vector<std::string>& inputs,
                      const std::vector<std::string>& outputs);

}  // namespace clprobe
