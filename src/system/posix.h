#pragma once

// What the code that starts processes shares, on systems other than Windows.

#include <string>
#include <vector>

#include "system/process.h"

namespace clprobe {

// This process's variables with those changes, as "NAME=value".
std::vector<std::string> changed_environment(const EnvironmentChanges& changes);

// As exec takes them, ending in null.
std::vector<char*> pointers_to(std::vector<std::string>& strings);

// "SIGSEGV"; empty for 0.
std::string name_of_signal(int signal);

}  // namespace clprobe
