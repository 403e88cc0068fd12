#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <system_error>
#include <utility>

#include "clprobe/errors.h"
#include "drivers/icd.h"
#include "interposer/record_layout.h"
#include "model/lists.h"
#include "system/console.h"
#include "system/posix.h"
#include "watch/command.h"

// From cmake/Watch.cmake.
extern "C" const unsigned char clprobe_interposer[];
extern "C" const unsigned long clprobe_interposer_size;

namespace clprobe {
namespace {

constexpr std::array kEndingSignals{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
constexpr std::array kOtherSignals{SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH};

// What clprobe was started with, before prepare_console() changed it.
class InheritedState {
 public:
  InheritedState() noexcept {
    for (std::size_t i = 0; i < kChanged.size(); ++i) sigaction(kChanged[i], nullptr, &actions_[i]);
    for (int stream = 0; stream < 3; ++stream) was_closed_[stream] = fcntl(stream, F_GETFD) < 0;
    sigprocmask(SIG_BLOCK, nullptr, &mask_);
  }

  void restore() const {
    for (std::size_t i = 0; i < kChanged.size(); ++i) sigaction(kChanged[i], &actions_[i], nullptr);
    for (int stream = 0; stream < 3; ++stream) {
      if (was_closed_[stream]) close(stream);
    }
    sigprocmask(SIG_SETMASK, &mask_, nullptr);
  }

 private:
  static constexpr std::array kChanged{SIGPIPE, SIGXFSZ, SIGCHLD};
  std::array<struct sigaction, kChanged.size()> actions_{};
  std::array<bool, 3> was_closed_{};
  sigset_t mask_{};
};

const InheritedState inherited_state;

[[noreturn]] void cannot(const std::string& what, int error = errno) {
  throw UserError(fmt::format("cannot {}: {}", what, std::generic_category().message(error)));
}

// A file in memory needs no folder from which code may run. It lasts as long as clprobe.
std::string interposer_path() {
  constexpr unsigned kCloseOnExec = 1;  // older C libraries have neither this nor the call
  const auto file = static_cast<int>(syscall(SYS_memfd_create, "clprobe-watch", kCloseOnExec));
  if (file < 0 || write(file, clprobe_interposer, clprobe_interposer_size) !=
                      static_cast<ssize_t>(clprobe_interposer_size)) {
    cannot("unpack the library that watches");
  }
  std::error_code error;
  const std::string self = std::filesystem::read_symlink("/proc/self", error);
  if (error) cannot("read /proc/self", error.value());
  return fmt::format("/proc/{}/fd/{}", self, file);
}

std::vector<std::string> watched_environment(const std::string& folder, bool sync) {
  const auto before = [](const std::string& ours, const char* name) {
    const std::optional<std::string> theirs = environment_variable(name);
    return theirs ? ours + ":" + *theirs : ours;
  };
  std::string drivers;
  for (const Icd& icd : find_icds(find_icd_files(true))) {
    if (!icd.library.empty()) drivers += icd.library + "\n";
  }
  // The address sanitizer stops a program in which another library was loaded first.
  std::vector<std::string> all = changed_environment(
      {{"LD_PRELOAD", before(interposer_path(), "LD_PRELOAD")},
       {"ASAN_OPTIONS", before("verify_asan_link_order=0", "ASAN_OPTIONS")},
       {layout::kFolderVariable, folder},
       {layout::kDriversVariable, drivers},
       {layout::kSyncVariable, sync ? std::optional<std::string>("1") : std::nullopt}});
  append(all, cache_variables());
  return all;
}

// It stays in our process group, so that the terminal and job control treat it as they would.
pid_t start_command(std::vector<std::string> words, std::vector<std::string> environment) {
  const std::vector<char*> arguments = pointers_to(words);
  const std::vector<char*> variables = pointers_to(environment);
  std::array<int, 2> errors{};
  if (pipe2(errors.data(), O_CLOEXEC) != 0) cannot("run " + words.front());
  const pid_t child = fork();
  if (child < 0) cannot("run " + words.front());
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one signal that we cannot pass on
    inherited_state.restore();
    execvpe(arguments.front(), arguments.data(), variables.data());
    const int error = errno;
    _exit(write(errors[1], &error, sizeof error) > 0 ? 127 : 126);
  }
  close(errors[1]);
  int error = 0;
  const bool failed = read(errors[0], &error, sizeof error) > 0;
  close(errors[0]);
  if (failed) cannot("run " + words.front(), error);
  return child;
}

// The command gets each signal once: what is sent to our whole group has reached it already.
void pass_on(const siginfo_t& signal, pid_t child, const Guard& guard) {
  const bool reached_it = guard.also_got(signal.si_signo) && getpgid(child) == getpgrp();
  const bool is_its_own = signal.si_code != SI_KERNEL && signal.si_pid == child;
  if (!reached_it && !is_its_own) kill(child, signal.si_signo);
}

}  // namespace

std::vector<std::string> cache_variables() {
  constexpr std::pair<const char*, const char*> kSwitches[] = {{"PYOPENCL_NO_CACHE", "1"},
                                                               {"OPENCV_OPENCL_CACHE_ENABLE", "0"}};
  std::vector<std::string> variables;
  for (const auto& [name, value] : kSwitches) {
    if (std::getenv(name) == nullptr) variables.push_back(fmt::format("{}={}", name, value));
  }
  return variables;
}

CommandEnd run_command(const std::vector<std::string>& words, const std::string& folder, bool sync,
                       const std::function<void(double)>& tick) {
  sigset_t ending;
  sigemptyset(&ending);
  for (const int signal : kEndingSignals) sigaddset(&ending, signal);
  sigset_t awaited = ending;
  for (const int signal : kOtherSignals) sigaddset(&awaited, signal);
  sigaddset(&awaited, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  const Guard guard(folder);
  const pid_t child = start_command(words, watched_environment(folder, sync));

  CommandEnd end;
  Clock::time_point asked_to_end;
  const auto take_signal = [&](long nanoseconds) {
    siginfo_t signal{};
    const timespec timeout{0, nanoseconds};
    if (sigtimedwait(&awaited, &signal, &timeout) < 0) return siginfo_t{};
    if (sigismember(&ending, signal.si_signo) == 1 && end.interrupted_by.empty()) {
      end.interrupted_by = name_of_signal(signal.si_signo);
      asked_to_end = Clock::now();
    }
    return signal;
  };
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const siginfo_t signal = take_signal(250'000'000);
    if (signal.si_signo == 0) {
      tick(end.interrupted_by.empty() ? 0 : seconds_since(asked_to_end));
    } else if (signal.si_signo != SIGCHLD) {
      pass_on(signal, child, guard);
    }
  }
  if (WIFSIGNALED(status)) end.signal = WTERMSIG(status);
  end.signal_name = name_of_signal(end.signal);
  if (WIFEXITED(status)) end.exit_status = WEXITSTATUS(status);

  // What was meant for the command must not cut short the report. From here on, Ctrl-C is ours.
  while (take_signal(0).si_signo != 0) continue;
  catch_interrupts();
  sigdelset(&ending, SIGHUP);
  sigdelset(&ending, SIGQUIT);
  pthread_sigmask(SIG_UNBLOCK, &ending, nullptr);
  return end;
}

bool is_running(std::uint32_t pid) { return pid > 0 && kill(static_cast<pid_t>(pid), 0) == 0; }

void end_like(const CommandEnd& end) {
  std::fflush(nullptr);
  if (end.signal != 0) {
    prctl(PR_SET_DUMPABLE, 0);  // a core of ours would replace the command's
    std::signal(end.signal, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, end.signal);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(end.signal);
  }
  std::_Exit(end.exit_status.value_or(128 + end.signal));
}

}  // namespace clprobe
