// Loaders keep quiet about a driver that does not load, so each is loaded again. That is done in a
// copy of the process, which has the same libraries, and can be spoiled without harm.

#include "interposer/load_errors.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "interposer/record_layout.h"

namespace clprobe::interposer {
namespace {

constexpr unsigned kSecondsToLoad = 10;

[[noreturn]] void load_and_tell(const std::string& library, int pipe) {
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (stream != pipe) close(stream);
  }
  std::signal(SIGALRM, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  alarm(kSecondsToLoad);
  const char* words = dlopen(library.c_str(), RTLD_LAZY) == nullptr ? dlerror() : "it loads";
  _exit(write(pipe, words, std::strlen(words)) > 0 ? 0 : 1);
}

std::string outcome_of_loading(const std::string& library) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0) return "it could not be tried";
  const pid_t child = fork();
  if (child == 0) load_and_tell(library, ends[1]);
  while (child > 0 && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  std::array<char, 2048> words{};
  const ssize_t length = read(ends[0], words.data(), words.size());
  for (const int end : ends) close(end);
  if (child < 0) return "it could not be tried";
  return length > 0 ? std::string(words.data(), length) : "it crashes or hangs as it loads";
}

}  // namespace

std::string driver_load_errors() {
  static std::atomic<bool> has_told;
  const char* variable = std::getenv(layout::kDriversVariable);
  if (variable == nullptr || has_told.exchange(true)) return "";
  const int saved_errno = errno;
  std::string lines;
  std::string_view rest = variable;
  for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;) {
    const std::string library(rest.substr(0, end));
    lines += library + ": " + outcome_of_loading(library) + "\n";
    rest.remove_prefix(end + 1);
  }
  errno = saved_errno;
  return lines;
}

}  // namespace clprobe::interposer
