#include <fmt/format.h>

#include <array>

#include "model/text.h"
#include "system/win32.h"

namespace clprobe::win32 {
namespace {

// The standard library's own category gives its messages in the local code page.
class ErrorCategory : public std::error_category {
 public:
  const char* name() const noexcept override { return "Windows"; }

  std::string message(int code) const override {
    constexpr DWORD kFlags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    std::array<wchar_t, 1024> buffer{};
    for (const DWORD language : {MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US), LANG_NEUTRAL}) {
      if (FormatMessageW(kFlags, nullptr, code, language, buffer.data(), buffer.size(), nullptr) >
          0)
        break;
    }
    std::string text = replace_all(utf8(buffer.data()), "%1", "It");
    text.erase(text.find_last_not_of(" .\r\n") + 1);
    return fmt::format("{} (error {})", text.empty() ? "Windows refused" : text, code);
  }
};

}  // namespace

std::wstring wide(std::string_view text) {
  const int size = static_cast<int>(text.size());
  std::wstring result(text.size(), L'\0');
  result.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), size, result.data(), size));
  return result;
}

std::string utf8(std::wstring_view text) {
  const int size = static_cast<int>(text.size());
  std::string result(3 * text.size(), '\0');
  result.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), size, result.data(), 3 * size, nullptr,
                                    nullptr));
  return result;
}

std::error_code error_of(DWORD code) {
  static const ErrorCategory category;
  return {static_cast<int>(code), category};
}

void require(bool succeeded, const char* call) {
  if (succeeded) return;
  const std::error_code error = error_of();
  throw std::system_error(error, call);
}

Handle required(HANDLE handle, const char* call) {
  Handle owned(handle);
  require(static_cast<bool>(owned), call);
  return owned;
}

bool same_name(std::wstring_view a, std::wstring_view b) {
  return CompareStringOrdinal(a.data(), static_cast<int>(a.size()), b.data(),
                              static_cast<int>(b.size()), TRUE) == CSTR_EQUAL;
}

std::optional<std::string> wine_version() {
  auto* version = function_in<const char*()>(L"ntdll.dll", "wine_get_version");
  if (version == nullptr) return std::nullopt;
  return version();
}

std::vector<std::wstring> environment() {
  std::vector<std::wstring> entries;
  wchar_t* block = GetEnvironmentStringsW();
  if (block == nullptr) return entries;
  for (const wchar_t* entry = block; *entry != L'\0'; entry += entries.back().size() + 1) {
    entries.emplace_back(entry);
  }
  FreeEnvironmentStringsW(block);
  return entries;
}

}  // namespace clprobe::win32
