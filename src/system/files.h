#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

// Paths are UTF-8 on Windows, which std::fopen does not take.

// Like std::fopen.
std::FILE* open_file(const std::string& path, const char* mode);

// Whether writing to one would replace the other. Neither need exist.
bool is_same_file(const std::string& a, const std::string& b);

// Whether the disk or the user's quota keeps a file of `bytes` out of the folder. One that may not
// be written at all is not full.
bool is_full(const std::string& folder, std::uint64_t bytes);

// The paths of those programs that the PATH has, in the order of their names.
std::vector<std::string> found_on_path(const std::vector<std::string>& names);

// A folder for this user alone, which is removed with this object. Its path is absolute.
class TemporaryFolder {
 public:
  // Throws UserError if it cannot be made.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// These throw UserError, naming the file and the cause.

// Finds out now whether write_file() could succeed, and leaves no trace.
void check_writable(const std::string& path);

// Writes the file whole or not at all. A device or a pipe is written to as it is.
void write_file(const std::string& path, std::string_view text);

// The same for a file that only its owner may read. `write` makes it under the name that it is
// given, and throws UserError with the cause if it cannot. `path` must be no device or pipe.
void write_private_file(const std::string& path,
                        const std::function<void(const std::string& draft)>& write);

// Throws UserError if standard output does not take the text; without a message if its reader has
// merely had enough, as `head` does.
void write_stdout(std::string_view text);

}  // namespace clprobe
