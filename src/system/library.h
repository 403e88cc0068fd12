#pragma once

// Shared libraries, loaded at run time and never unloaded.

#include <string>
#include <vector>

namespace clprobe {

struct Library {
  void* handle = nullptr;  // null if loading failed
  std::string error;       // the system's own words for why

  void* symbol(const char* name) const;
};

Library load_library(const std::string& name);

// The resolved path of the loaded library that holds `address`; empty if none does.
std::string library_holding(const void* address);

// The names under which this system keeps its ICD loader, the usual one first.
std::vector<std::string> loader_names();

}  // namespace clprobe
