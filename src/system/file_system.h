#pragma once

// What files.cpp needs from each operating system.

#include <filesystem>
#include <string>
#include <system_error>

namespace clprobe {

// A device or a pipe, which is written to as it is.
bool is_stream(const std::string& path);

// Of the error from the write just made: whether the pipe's reader has gone.
bool is_broken_pipe(std::error_code error);

// The file that a link leads to, there or not, since the link itself must not be replaced. Sets
// `error` if no file can have that name.
std::filesystem::path real_target(const std::string& path, std::error_code& error);

// Moves `draft` to `target` in one step. A file that was there keeps its permissions.
std::error_code replace_file(const std::filesystem::path& draft,
                             const std::filesystem::path& target);

}  // namespace clprobe
