#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "clprobe/trial.h"

namespace clprobe {

struct KernelSource {
  std::string name;                // as messages call it
  std::vector<std::string> lines;  // as the user wrote them
  std::string options;             // as the user gave them
  Program program;                 // what drivers are given
  std::string folder;              // its full path, as drivers get it, ending in a slash
  std::string folder_as_named;     // the same in the user's words; empty for the working directory
};

// The program has this many lines before the user's first.
inline constexpr std::uint64_t kLinesBeforeSource = 1;

// The name as the program's #line has it: not every compiler takes escapes there.
std::string line_name(const std::string& name);

// Reads the file, or standard input for "-". Throws UserError if it cannot be OpenCL C.
KernelSource load_kernel_source(const std::string& path, const std::string& options);

}  // namespace clprobe
