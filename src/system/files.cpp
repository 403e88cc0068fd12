#include "system/files.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "clprobe/errors.h"

namespace clprobe {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void cannot_write(const std::string& path, std::error_code error) {
  throw UserError(fmt::format("cannot write {}: {}", path, error.message()));
}

std::error_code put(std::FILE* file, std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return written && std::fflush(file) == 0 ? std::error_code() : last_error();
}

std::error_code put(const fs::path& path, const char* mode, std::string_view text) {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (file == nullptr) return last_error();
  const std::error_code error = put(file, text);
  return std::fclose(file) != 0 && !error ? last_error() : error;
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

// The file that a link leads to, there or not, since the link itself must not be replaced.
fs::path real_target(const std::string& path) {
  std::error_code error;
  if (fs::status(path, error).type() == fs::file_type::none) cannot_write(path, error);
  fs::path target = path;
  while (fs::is_symlink(target, error)) target = target.parent_path() / fs::read_symlink(target);
  return target;
}

// Writes `text` to a new file beside the target, which it replaces if `keep` is set.
void write_beside(const std::string& path, std::string_view text, bool keep) {
  const fs::path target = real_target(path);
  const fs::path draft =
      target.parent_path() / fmt::format(".clprobe-{:x}", std::random_device()());
  std::error_code ignored;
  const fs::file_status old = fs::status(target, ignored);
  std::error_code error = fs::exists(old) ? put(target, "ab", "") : std::error_code();
  if (!error) error = put(draft, "wb", text);
  if (!error && keep) {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), ignored);
    fs::rename(draft, target, error);
  }
  fs::remove(draft, ignored);
  if (error) cannot_write(path, error);
}

}  // namespace

void check_writable(const std::string& path) {
  // One byte, since a full disk still takes an empty file.
  if (!is_stream(path)) write_beside(path, "\n", false);
}

void write_file(const std::string& path, std::string_view text) {
  if (!is_stream(path)) return write_beside(path, text, true);
  if (const std::error_code error = put(path, "wb", text)) cannot_write(path, error);
}

void write_stdout(std::string_view text) {
  if (const std::error_code error = put(stdout, text)) cannot_write("standard output", error);
}

}  // namespace clprobe
