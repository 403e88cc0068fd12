#pragma once

#include <string>
#include <vector>

#include "clprobe/trial.h"
#include "source/outline.h"

namespace clprobe {

// As the user gave them.
struct BuildOptions {
  std::vector<std::string> include_folders;
  std::vector<std::string> macros;  // NAME or NAME=VALUE
  std::string others;

  std::string text() const;
};

struct KernelSource {
  std::string name;                // as messages call it
  std::vector<std::string> lines;  // as the user wrote them
  Program program;                 // what compilers are given
  std::string folder;              // its full path, as drivers get it, ending in a slash
  std::string folder_as_named;     // the same in the user's words; empty for the working directory
  Outline outline;                 // of the text with its headers in place; empty for SPIR-V
};

// Reads the file, or standard input for "-". Throws UserError if it is not OpenCL C or SPIR-V.
KernelSource load_kernel_source(const std::string& path, const BuildOptions& options);

}  // namespace clprobe
