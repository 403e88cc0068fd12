#include <filesystem>

#include "system/file_system.h"
#include "system/library.h"
#include "system/win32.h"

namespace clprobe {

void* Library::symbol(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle), name));
}

// As with the Khronos loader, what a driver needs is sought in the driver's own folder first.
Library load_library(const std::string& name) {
  const std::filesystem::path path = std::filesystem::path(win32::wide(name)).make_preferred();
  const HMODULE module =
      LoadLibraryExW(path.c_str(), nullptr, path.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
  if (module != nullptr) return {module};
  const DWORD code = GetLastError();
  // Windows has one code for a missing library and for a missing dependency.
  if (code == ERROR_MOD_NOT_FOUND && path.is_absolute() &&
      GetFileAttributesW(path.c_str()) != INVALID_FILE_ATTRIBUTES) {
    return {nullptr, name + ": a library that it needs is missing"};
  }
  return {nullptr, name + ": " + win32::error_of(code).message()};
}

std::string library_holding(const void* address) {
  constexpr DWORD kFlags =
      GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
  HMODULE module = nullptr;
  if (address == nullptr ||
      GetModuleHandleExW(kFlags, static_cast<const wchar_t*>(address), &module) == 0) {
    return "";
  }
  const std::string path = win32::utf8(win32::text_from(
      [module](wchar_t* buffer, DWORD room) { return GetModuleFileNameW(module, buffer, room); }));
  // The name is spelt as whoever loaded the library spelt it.
  std::error_code ignored;
  return real_target(path, ignored).string();
}

// Wine catches a fault in a library of the host, and returns it as the call's result.
// A driver is audited without the loader here, and so without its layers.
std::vector<std::string> loaded_layers() { return {}; }

void die_if_fault(std::int32_t status) {
  if (static_cast<DWORD>(status) == STATUS_ACCESS_VIOLATION && win32::wine_version()) {
    TerminateProcess(GetCurrentProcess(), STATUS_ACCESS_VIOLATION);
  }
}

std::vector<std::string> loader_names() { return {"OpenCL.dll"}; }

}  // namespace clprobe
