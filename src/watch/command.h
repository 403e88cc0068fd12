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
  int signal = 0;          // that killed it
  int interrupted_by = 0;  // the first request to end that clprobe saw on its way

  bool is_clean() const { return exit_status == 0; }
};

// "SIGSEGV"; empty for 0.
std::string name_of_signal(int signal);

// A private folder for the processes' records, removed with this object.
class RecordFolder {
 public:
  // Throws UserError if it cannot be made, or if this system has no `watch`.
  RecordFolder();
  ~RecordFolder();
  RecordFolder(const RecordFolder&) = delete;
  RecordFolder& operator=(const RecordFolder&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// `tick` is called a few times a second, with the seconds since the command was asked to end, or 0.
// Throws UserError if it cannot be started.
CommandEnd run_command(const std::vector<std::string>& words, const RecordFolder& folder, bool sync,
                       const std::function<void(double)>& tick);

bool is_running(std::uint32_t pid);

// Ends this process with the same status or signal.
[[noreturn]] void end_like(const CommandEnd& end);

}  // namespace clprobe
