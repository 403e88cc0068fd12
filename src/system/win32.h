#pragma once

// What the Windows files share. Text is UTF-8 everywhere else in clprobe.

#include <windows.h>

#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace clprobe::win32 {

std::wstring wide(std::string_view text);
std::string utf8(std::wstring_view text);

// Its message is in English where Windows has that, since reports are passed on.
std::error_code error_of(DWORD code = GetLastError());

// Throws std::system_error with the last error.
void require(bool succeeded, const char* call);

// The text from a call `fill(buffer, room)` that returns a length, which is `room` or more if the
// buffer is too small. Empty if the call fails.
std::wstring text_from(auto fill) {
  std::wstring text(MAX_PATH, L'\0');
  DWORD length = 0;
  while ((length = fill(text.data(), static_cast<DWORD>(text.size()))) >= text.size()) {
    text.resize(2 * text.size());
  }
  text.resize(length);
  return text;
}

// As Windows compares the names of files and variables.
bool same_name(std::wstring_view a, std::wstring_view b);

// This process's variables, as "NAME=value".
std::vector<std::wstring> environment();

// A function of a library that is loaded already; null if either is not there.
template <class Function>
Function* function_in(const wchar_t* library, const char* name) {
  const HMODULE module = GetModuleHandleW(library);
  if (module == nullptr) return nullptr;
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(module, name)));
}

// Empty on Windows itself.
std::optional<std::string> wine_version();

class Handle {
 public:
  Handle() = default;
  explicit Handle(HANDLE handle) : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle) {}
  Handle(Handle&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Handle() {
    if (handle_ != nullptr) CloseHandle(handle_);
  }
  HANDLE get() const { return handle_; }
  explicit operator bool() const { return handle_ != nullptr; }

 private:
  HANDLE handle_ = nullptr;
};

// Takes the result of `call`, and throws std::system_error if that failed.
Handle required(HANDLE handle, const char* call);

}  // namespace clprobe::win32
