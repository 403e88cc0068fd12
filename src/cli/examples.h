#pragma once

#include <span>
#include <string>
#include <string_view>

namespace clprobe {

// For --help and the man page.
struct Example {
  std::string_view command;    // empty for clprobe's own --help
  std::string_view arguments;  // after the command
  std::string_view purpose;

  std::string line() const;  // as it is typed
};

std::span<const Example> all_examples();

}  // namespace clprobe
