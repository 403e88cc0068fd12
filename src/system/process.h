#pragma once

// Starting and watching a worker process, and the worker's own end of the link. Running a tool.

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

inline double seconds_since(Clock::time_point start) {
  return Seconds(Clock::now() - start).count();
}

// Variables to set for a child; one without a value is removed.
using EnvironmentChanges = std::map<std::string, std::optional<std::string>>;

struct ProcessEnd {
  std::string how;            // for people: "SIGSEGV", "exit status 16"
  bool from_outside = false;  // killed by a user, the out-of-memory killer or a resource limit
  std::optional<std::int32_t> exit_status;  // empty if it did not exit
};

struct ProcessUsage {
  double cpu_seconds = 0;
  std::uint64_t resident_bytes = 0;
  bool runnable = false;  // its main thread is running, or waiting for a processor
  bool stopped = false;   // by a signal or a debugger
};

// This executable, started afresh with one argument. Its standard output and error are kept apart
// from the link and from ours. It cannot outlive us, and neither can the processes that it starts.
class ChildProcess {
 public:
  // Throws std::system_error if the system will not start it.
  ChildProcess(std::string_view argument, const EnvironmentChanges& environment);
  // Kills the child. One that will not die within a moment is abandoned.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Queues bytes for the child; exchange() sends them.
  void send(std::string_view bytes);

  // Waits up to `timeout` for something to happen, and returns what the child sent.
  std::string exchange(Seconds timeout);

  // Set once the child has ended and exchange() has returned all that it sent.
  const std::optional<ProcessEnd>& end() const { return end_; }

  // The last few kilobytes of its standard output and error.
  const std::string& output() const { return output_; }
  void clear_output() { output_.clear(); }

  ProcessUsage usage() const;

 private:
  static constexpr std::size_t kOutputKept = 4096;

  struct State;
  std::unique_ptr<State> state_;
  std::string output_;
  std::optional<ProcessEnd> end_;
};

struct ToolRun {
  std::optional<ProcessEnd> end;  // empty if it was killed at its deadline, or after Ctrl-C
  std::string output;             // the start of its standard output and error
};

inline constexpr std::size_t kToolOutputKept = std::size_t{16} << 20U;

// Runs the program at the path `command[0]`, without a shell, and ends whatever it has started.
// It cannot outlive us. Its temporary files go in `folder`, which is the caller's to remove.
// Throws std::system_error if the system will not start it.
ToolRun run_tool(const std::vector<std::string>& command, Seconds timeout,
                 const std::string& folder);

// In the child: takes up the link, arranges to die when the parent goes, volunteers for the
// out-of-memory killer, and confines itself if it was asked to. Returns false if this process was
// not started by a ChildProcess.
bool attach_to_parent();

// In the child. The first blocks, and returns nothing once the parent has hung up.
std::string receive_from_parent();
void send_to_parent(std::string_view bytes);

// What `work` writes to this process's standard output, by any route; a few kilobytes at most.
// Empty where text may have been written out of our sight.
std::optional<std::string> capture_stdout(const std::function<void()>& work);

}  // namespace clprobe
