#pragma once

// Completion scripts for shells, from the same commands that the parser gets.

#include <string>

namespace clprobe {

std::string bash_completions();
std::string zsh_completions();
std::string fish_completions();

}  // namespace clprobe
