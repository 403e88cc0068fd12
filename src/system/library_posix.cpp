#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <filesystem>

#include "system/library.h"

namespace clprobe {

void* Library::symbol(const char* name) const { return dlsym(handle, name); }

Library load_library(const std::string& name) {
  void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
  return {handle, handle == nullptr ? dlerror() : ""};
}

std::string library_holding(const void* address) {
  Dl_info info{};
  if (dladdr(address, &info) == 0 || info.dli_fname == nullptr) return "";
  std::error_code error;
  const std::filesystem::path path = std::filesystem::canonical(info.dli_fname, error);
  return error ? info.dli_fname : path.string();
}

std::vector<std::string> loaded_layers() {
  std::vector<std::string> loaded;
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* names) {
    static_cast<std::vector<std::string>*>(names)->emplace_back(library->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(note, &loaded);
  std::vector<std::string> layers;
  for (const std::string& name : loaded) {
    void* handle = dlopen(name.c_str(), RTLD_LAZY | RTLD_NOLOAD);
    if (handle == nullptr) continue;
    void* entry = dlsym(handle, "clInitLayer");
    if (entry == nullptr) entry = dlsym(handle, "clInitLayerWithProperties");
    if (entry != nullptr && std::count(layers.begin(), layers.end(), library_holding(entry)) == 0)
      layers.push_back(library_holding(entry));
  }
  return layers;
}

// A fault is a signal here, and never a status.
void die_if_fault(std::int32_t /*status*/) {}

std::vector<std::string> loader_names() { return {"libOpenCL.so.1", "libOpenCL.so"}; }

}  // namespace clprobe
