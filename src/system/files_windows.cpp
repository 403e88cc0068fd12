#include <cstdlib>
#include <random>

#include "clprobe/errors.h"
#include "system/file_system.h"
#include "system/files.h"
#include "system/path.h"
#include "system/win32.h"

namespace clprobe {
namespace {

std::wstring full_path(const std::string& path) {
  return win32::text_from([&](wchar_t* buffer, DWORD room) {
    return GetFullPathNameW(win32::wide(path).c_str(), room, buffer, nullptr);
  });
}

// Windows gives a final path as \\?\C:\folder or \\?\UNC\server\folder.
std::wstring ordinary_path(const std::wstring& path) {
  if (path.starts_with(LR"(\\?\UNC\)")) return LR"(\\)" + path.substr(8);
  return path.starts_with(LR"(\\?\)") ? path.substr(4) : path;
}

bool move_over(const std::filesystem::path& draft, const std::filesystem::path& target) {
  // Only the first keeps the old file's access list, but it needs an old file.
  return ReplaceFileW(target.c_str(), draft.c_str(), nullptr, REPLACEFILE_IGNORE_MERGE_ERRORS,
                      nullptr, nullptr) != 0 ||
         MoveFileExW(draft.c_str(), target.c_str(), MOVEFILE_REPLACE_EXISTING) != 0;
}

}  // namespace

std::filesystem::path path_of(std::string_view text) { return win32::wide(text); }

std::FILE* open_file(const std::string& path, const char* mode) {
  return _wfopen(win32::wide(path).c_str(), win32::wide(mode).c_str());
}

bool is_same_file(const std::string& a, const std::string& b) {
  if (is_stream(a) || is_stream(b)) return false;
  std::error_code error;
  const bool same =
      win32::same_name(real_target(a, error).native(), real_target(b, error).native());
  return same && !error;
}

// Each user has a temporary folder of their own.
TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const std::filesystem::path parent = std::filesystem::temp_directory_path(error);
  do {
    path_ = (parent / ("clprobe-" + std::to_string(std::random_device()()))).string();
  } while (!error && !std::filesystem::create_directory(path_of(path_), error));
  if (error) throw UserError("cannot make a temporary folder (set TMP): " + error.message());
}

// NUL and CON, in full, are named like pipes.
bool is_stream(const std::string& path) { return full_path(path).starts_with(LR"(\\.\)"); }

// The C runtime has no errno of its own for a pipe that is being closed.
bool is_broken_pipe(std::error_code error) {
  return error == std::errc::broken_pipe ||
         (error == std::errc::invalid_argument && _doserrno == ERROR_NO_DATA);
}

std::filesystem::path real_target(const std::string& path, std::error_code& error) {
  const std::wstring full = full_path(path);
  const win32::Handle file(
      CreateFileW(full.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                  OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
  if (!file) {
    if (const DWORD code = GetLastError(); code != ERROR_FILE_NOT_FOUND)
      error = win32::error_of(code);
    return full;
  }
  const std::wstring real = win32::text_from([&](wchar_t* buffer, DWORD room) {
    return GetFinalPathNameByHandleW(file.get(), buffer, room, FILE_NAME_NORMALIZED);
  });
  return real.empty() ? full : ordinary_path(real);
}

// A virus scanner or an indexer holds a new file for a moment.
std::error_code replace_file(const std::filesystem::path& draft,
                             const std::filesystem::path& target) {
  constexpr int kTries = 20;
  for (int tried = 1; !move_over(draft, target); ++tried) {
    const DWORD code = GetLastError();
    const bool held = code == ERROR_SHARING_VIOLATION || code == ERROR_ACCESS_DENIED;
    if (!held || tried == kTries) return win32::error_of(code);
    Sleep(50);
  }
  return {};
}

}  // namespace clprobe
