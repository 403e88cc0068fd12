#pragma once

// What the code that starts processes shares, on systems other than Windows.

#include <sys/types.h>

#include <string>
#include <vector>

#include "system/process.h"

namespace clprobe {

// Where a worker finds its end of the link.
inline constexpr int kLinkDescriptor = 3;

// Holds the scratch folder of a worker that is to confine itself.
inline constexpr const char* kScratchVariable = "CLPROBE_CONFINED_SCRATCH";

// In a worker that has only one thread yet. Throws UserError if it was asked to and cannot.
void confine_if_asked();

// The part of confinement that seccomp does. The second returns -1 and sets errno if it fails.
bool can_filter_system_calls();
int filter_system_calls();

// This process's variables with those changes, as "NAME=value".
std::vector<std::string> changed_environment(const EnvironmentChanges& changes);

// As exec takes them, ending in null.
std::vector<char*> pointers_to(std::vector<std::string>& strings);

// "SIGSEGV"; empty for 0.
std::string name_of_signal(int signal);

// A process in our group that waits for as long as this object lives. If we are killed before
// that, it removes the folder. Where it cannot be started, there is simply no such cleaning up.
class Guard {
 public:
  explicit Guard(const std::string& folder);
  ~Guard();
  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

  // It then kills that process group too, and leaves ours.
  void take_charge_of(pid_t group) const;

  // Of a signal that we have just received: whether it was sent to our whole group.
  bool also_got(int signal) const;

 private:
  pid_t pid_ = -1;
  int link_ = -1;
};

}  // namespace clprobe
