#include "cli/guarded_output.h"

#include <fmt/format.h>

#include <system_error>

#include "model/text.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {

GuardedOutput::State GuardedOutput::state() const {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path_of(path_), error);
  if (error) return std::nullopt;
  return std::pair(size, std::filesystem::last_write_time(path_of(path_), error));
}

std::string GuardedOutput::safe_path() const {
  const State now = state();
  if (!now || now == before_) return path_;
  std::error_code ignored;
  const std::filesystem::path file = std::filesystem::canonical(path_of(path_), ignored);
  std::filesystem::path free = file;
  for (int number = 2; std::filesystem::exists(free, ignored); ++number) {
    free.replace_filename(
        path_of(fmt::format("{}-{}{}", file.stem().string(), number, file.extension().string())));
  }
  log_warning(printable(
      fmt::format("the command wrote {}, so clprobe writes {} instead", path_, free.string())));
  return free.string();
}

}  // namespace clprobe
