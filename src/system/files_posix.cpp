#include <cerrno>
#include <cstdlib>

#include "clprobe/errors.h"
#include "system/console.h"
#include "system/file_system.h"
#include "system/files.h"
#include "system/path.h"

namespace clprobe {

namespace fs = std::filesystem;

fs::path path_of(std::string_view text) { return text; }

std::FILE* open_file(const std::string& path, const char* mode) {
  return std::fopen(path.c_str(), mode);
}

bool is_same_file(const std::string& a, const std::string& b) {
  if (is_stream(a)) return false;
  std::error_code error;
  if (fs::equivalent(a, b, error)) return true;
  const auto full_name = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(real_target(path, error), error), error);
  };
  const fs::path first = full_name(a);
  return !first.empty() && first == full_name(b);
}

TemporaryFolder::TemporaryFolder() {
  const std::string parent = environment_variable("TMPDIR").value_or("/tmp");
  std::error_code ignored;
  path_ = fs::absolute(parent, ignored) / "clprobe-XXXXXX";
  if (mkdtemp(path_.data()) != nullptr) return;
  const std::string cause = std::generic_category().message(errno);
  throw UserError("cannot make a folder in " + parent + " (set TMPDIR): " + cause);
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

bool is_broken_pipe(std::error_code error) { return error == std::errc::broken_pipe; }

fs::path real_target(const std::string& path, std::error_code& error) {
  if (fs::status(path, error).type() == fs::file_type::none) return {};
  fs::path target = path;
  while (fs::is_symlink(target, error)) target = target.parent_path() / fs::read_symlink(target);
  error.clear();
  return target;
}

std::error_code replace_file(const fs::path& draft, const fs::path& target) {
  std::error_code error;
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
  fs::rename(draft, target, error);
  return error;
}

}  // namespace clprobe
