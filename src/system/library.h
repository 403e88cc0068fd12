#pragma once

// Shared libraries, loaded at run time and never unloaded.

#include <cstdint>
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

// The paths of the OpenCL layers that a loader has brought into this process.
std::vector<std::string> loaded_layers();

// Ends this process as a crash if `status`, from a library's call, stands for one.
void die_if_fault(std::int32_t status);

// The names under which this system keeps its ICD loader, the usual one first.
std::vector<std::string> loader_names();

}  // namespace clprobe
