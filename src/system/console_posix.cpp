#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>

#include "clprobe/errors.h"
#include "system/console.h"

namespace clprobe {
namespace {

std::atomic<bool> interrupt_seen;

// `timeout` and process managers send their signal twice, so only Ctrl-C's second one is obeyed.
void on_interrupt(int signal, siginfo_t* origin, void* /*context*/) {
  const bool from_keyboard = signal == SIGINT && origin->si_code != SI_USER;
  if (interrupt_seen.exchange(true) && from_keyboard) {
    _exit(static_cast<int>(ExitCode::interrupted));
  }
}

}  // namespace

void prepare_console() {
  // Read-only, so that writing to a stream that was closed still fails.
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; ++stream) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // An ignored SIGCHLD is inherited, and would hide how each worker ended.
  std::signal(SIGCHLD, SIG_DFL);
}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::size_t terminal_columns(std::FILE* stream) {
  winsize size{};
  return ioctl(fileno(stream), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_sigaction = on_interrupt;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  struct sigaction hangup {};
  sigaction(SIGHUP, nullptr, &hangup);
  if (hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);  // as nohup leaves it
}

bool interrupted() { return interrupt_seen; }

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::vector<std::string> program_arguments(int argc, char** argv) {
  return {argv + 1, argv + argc};
}

}  // namespace clprobe
