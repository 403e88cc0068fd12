#pragma once

// Runs the user's command with the interposer preloaded, as if clprobe were not there.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace clprobe {

struct CommandEnd {
  std::optional<std::int32_t> exit_status;
  int signal = 0;  // that killed it
  std::string signal_name;
  std::string interrupted_by;  // the first request to end that clprobe saw on its way

  bool is_clean() const { return exit_status == 0; }
};

// "NAME=value" for each library's cache that the command is run without, since a cached binary has
// no source. A variable that the user has set is left alone.
std::vector<std::string> cache_variables();

// `tick` is called a few times a second, with the seconds since the command was asked to end, or 0.
// The records go in `folder`. Throws UserError if the command cannot be started.
CommandEnd run_command(const std::vector<std::string>& words, const std::string& folder, bool sync,
                       const std::function<void(double)>& tick);

bool is_running(std::uint32_t pid);

// Ends this process with the same status or signal.
[[noreturn]] void end_like(const CommandEnd& end);

}  // namespace clprobe
