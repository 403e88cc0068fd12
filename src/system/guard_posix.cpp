#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <mutex>
#include <system_error>

#include "system/posix.h"

namespace clprobe {
namespace {

// Each message is a signal to ask about, or a process group to kill, as a negative number.
[[noreturn]] void keep_guard(int link, const std::string& folder) {
  pid_t group = 0;
  for (int message = 0; read(link, &message, sizeof message) == sizeof message;) {
    if (message < 0) {
      group = message;
      continue;
    }
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, message);
    const timespec no_wait{};
    const bool is_pending = sigtimedwait(&only, nullptr, &no_wait) == message;
    send(link, &is_pending, sizeof is_pending, MSG_NOSIGNAL);
  }
  if (group != 0) kill(group, SIGKILL);
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  _exit(0);
}

}  // namespace

Guard::Guard(const std::string& folder) {
  // Two guards that each held our end of the other's link would never see it close.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  pid_ = fork();
  if (pid_ == 0) {
    for (const int other : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, ends[0]}) close(other);
    // A signal that is sent to clprobe by its name must not pass for one sent to the group.
    prctl(PR_SET_NAME, "cleanup-guard");
    std::memset(program_invocation_name, ' ', std::strlen(program_invocation_name));
    keep_guard(ends[1], folder);
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  close(ends[1]);
  link_ = ends[0];
}

Guard::~Guard() {
  if (pid_ > 0 && kill(pid_, SIGKILL) == 0) waitpid(pid_, nullptr, 0);
  if (link_ >= 0) close(link_);
}

void Guard::take_charge_of(pid_t group) const {
  if (pid_ <= 0) return;
  setpgid(pid_, pid_);  // or what kills our whole group would kill the guard too
  const int message = -group;
  send(link_, &message, sizeof message, MSG_NOSIGNAL);
}

bool Guard::also_got(int signal) const {
  if (pid_ <= 0) return false;
  kill(pid_, SIGCONT);
  bool is_pending = false;
  send(link_, &signal, sizeof signal, MSG_NOSIGNAL);
  return read(link_, &is_pending, sizeof is_pending) > 0 && is_pending;
}

}  // namespace clprobe
