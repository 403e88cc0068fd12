#include "system/files.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>

#include "clprobe/errors.h"
#include "model/text.h"
#include "system/console.h"
#include "system/file_system.h"
#include "system/path.h"

namespace clprobe {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void cannot_write(const std::string& path, std::error_code error) {
  throw UserError(fmt::format("cannot write {}: {}", path, error.message()));
}

bool is_out_of_space(std::error_code error) {
#ifdef EDQUOT
  if (error.value() == EDQUOT) return true;
#endif
  return error == std::errc::no_space_on_device;
}

std::error_code put(std::FILE* file, std::string_view text) {
  const bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
  return written && std::fflush(file) == 0 ? std::error_code() : last_error();
}

std::error_code put(const fs::path& path, const char* mode, std::string_view text) {
  std::FILE* file = open_file(path.string(), mode);
  if (file == nullptr) return last_error();
  const std::error_code error = put(file, text);
  return std::fclose(file) != 0 && !error ? last_error() : error;
}

fs::path draft_in(const fs::path& folder) {
  return folder / fmt::format(".clprobe-{:x}", std::random_device()());
}

// Writes `text` to a new file beside the target, which it replaces if `keep` is set.
void write_beside(const std::string& path, std::string_view text, bool keep) {
  std::error_code error;
  const fs::path target = real_target(path, error);
  if (error) cannot_write(path, error);
  const fs::path draft = draft_in(target.parent_path());
  std::error_code ignored;
  if (fs::exists(target, ignored)) error = put(target, "ab", "");
  if (!error) error = put(draft, "wb", text);
  if (!error && keep) error = replace_file(draft, target);
  fs::remove(draft, ignored);
  if (error) cannot_write(path, error);
}

}  // namespace

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_of(path_), ignored);
}

bool is_full(const std::string& folder, std::uint64_t bytes) {
  // Only a write shows a quota, or that the disk has no more inodes.
  const fs::path draft = draft_in(path_of(folder));
  const std::error_code refusal = put(draft, "wb", "\n");
  std::error_code error;
  fs::remove(draft, error);
  if (refusal) return is_out_of_space(refusal);
  return fs::space(path_of(folder), error).available < bytes;
}

void check_writable(const std::string& path) {
  // One byte, since a full disk still takes an empty file.
  if (!is_stream(path)) write_beside(path, "\n", false);
}

void write_file(const std::string& path, std::string_view text) {
  if (!is_stream(path)) return write_beside(path, text, true);
  if (const std::error_code error = put(path, "wb", text)) cannot_write(path, error);
}

void write_private_file(const std::string& path,
                        const std::function<void(const std::string& draft)>& write) {
  std::error_code error;
  const fs::path target = real_target(path, error);
  // Nobody else can open the draft in here, whatever permissions it is made with.
  const fs::path folder = draft_in(target.parent_path());
  if (!error && !fs::create_directory(folder, error) && !error)
    error = std::make_error_code(std::errc::file_exists);
  if (error) cannot_write(path, error);
  const fs::path draft = folder / "draft";
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  std::string cause;
  try {
    fs::permissions(folder, fs::perms::owner_all);
    write(draft.string());
    fs::permissions(draft, kPrivate);
    if (fs::is_regular_file(target)) fs::permissions(target, kPrivate);
    error = replace_file(draft, target);
    if (error) cause = error.message();
  } catch (const fs::filesystem_error& failure) {
    cause = failure.code().message();
  } catch (const UserError& failure) {
    cause = failure.what();
  }
  fs::remove_all(folder, error);
  if (!cause.empty()) throw UserError(fmt::format("cannot write {}: {}", path, cause));
}

void write_stdout(std::string_view text) {
  const std::error_code error = put(stdout, text);
  if (is_broken_pipe(error)) throw UserError("");
  if (error) cannot_write("standard output", error);
}

std::vector<std::string> found_on_path(const std::vector<std::string>& names) {
#ifdef _WIN32
  constexpr const char* kPathSeparator = ";";
  constexpr const char* kExecutableSuffix = ".exe";
#else
  constexpr const char* kPathSeparator = ":";
  constexpr const char* kExecutableSuffix = "";
#endif
  std::vector<std::string> found;
  for (const std::string& name : names) {
    for (const std::string& folder :
         split(environment_variable("PATH").value_or(""), kPathSeparator)) {
      const std::filesystem::path path = path_of(folder) / path_of(name + kExecutableSuffix);
      std::error_code absent;
      if (!std::filesystem::is_regular_file(path, absent)) continue;
      found.push_back(path.string());
      break;
    }
  }
  return found;
}

}  // namespace clprobe
