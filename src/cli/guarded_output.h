#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

namespace clprobe {

// A file that is to be written after another program has run, which may write it too.
class GuardedOutput {
 public:
  // Before that program starts. An empty path stands for no file.
  explicit GuardedOutput(std::string path) : path_(std::move(path)), before_(state()) {}

  // The path itself, or, with a warning, a free name beside it if the file has changed since.
  std::string safe_path() const;

 private:
  using State = std::optional<std::pair<std::uintmax_t, std::filesystem::file_time_type>>;
  State state() const;

  std::string path_;
  State before_;
};

}  // namespace clprobe
