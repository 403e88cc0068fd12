#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

#include "model/text.h"
#include "system/console.h"
#include "system/output_tail.h"
#include "system/posix.h"

namespace clprobe {
namespace {

constexpr Seconds kTimeToDie{2};

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }
  int get() const { return number_; }

 private:
  int number_ = -1;
};

void require(bool succeeded, const char* call) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), call);
}

// Our end does not block; the other is above the descriptors that a child is given.
std::pair<Descriptor, Descriptor> ours_and_theirs(const std::array<int, 2>& ends) {
  Descriptor ours(ends[0]);
  const Descriptor low(ends[1]);
  Descriptor theirs(fcntl(low.get(), F_DUPFD_CLOEXEC, kLinkDescriptor + 1));
  require(theirs.get() >= 0 && fcntl(ours.get(), F_SETFL, O_NONBLOCK) == 0, "fcntl");
  return {std::move(ours), std::move(theirs)};
}

std::pair<Descriptor, Descriptor> make_link() {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0, "socketpair");
  return ours_and_theirs(ends);
}

std::pair<Descriptor, Descriptor> make_pipe() {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0, "pipe");
  return ours_and_theirs(ends);
}

// What can be read without waiting, up to a bound so that a flood cannot hold us. Closes the
// descriptor at its end.
std::string read_available(Descriptor& source) {
  std::string bytes;
  std::array<char, 16384> block{};
  while (source.get() >= 0 && bytes.size() < 64 * block.size()) {
    const ssize_t count = read(source.get(), block.data(), block.size());
    if (count < 0 && (errno == EAGAIN || errno == EINTR)) break;
    if (count > 0) {
      bytes.append(block.data(), count);
    } else {
      source = Descriptor();
    }
  }
  return bytes;
}

// The child leads its own process group: Ctrl-C does not reach it, and one kill ends its helpers.
pid_t spawn(const std::string& path, std::vector<std::string> arguments,
            const EnvironmentChanges& changes, std::optional<int> link, int output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (link) posix_spawn_file_actions_adddup2(&actions, *link, kLinkDescriptor);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  sigset_t defaults;
  sigemptyset(&defaults);
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGHUP}) sigaddset(&defaults, signal);
  posix_spawnattr_setsigdefault(&attributes, &defaults);

  std::vector<std::string> environment = changed_environment(changes);
  pid_t pid = 0;
  errno = posix_spawn(&pid, path.c_str(), &actions, &attributes, pointers_to(arguments).data(),
                      pointers_to(environment).data());
  const int error = errno;
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "posix_spawn");
  return pid;
}

ProcessEnd end_of(const siginfo_t& info) {
  const int status = info.si_status;
  if (info.si_code == CLD_EXITED) return {fmt::format("exit status {}", status), false, status};
  constexpr std::array kOwnFaults{SIGSEGV, SIGABRT, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGPIPE};
  return {name_of_signal(status), std::count(kOwnFaults.begin(), kOwnFaults.end(), status) == 0};
}

// Leaves the child unreaped, so that its id cannot pass to another process before its group is
// killed.
std::optional<ProcessEnd> peek_end(pid_t pid) {
  siginfo_t info{};
  if (waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) return {};
  return end_of(info);
}

void kill_group(pid_t pid) {
  kill(-pid, SIGKILL);
  kill(pid, SIGKILL);
  const auto start = Clock::now();
  while (waitpid(pid, nullptr, WNOHANG) == 0 && Clock::now() - start < kTimeToDie) {
    std::this_thread::sleep_for(std::chrono::microseconds(500));
  }
}

}  // namespace

std::vector<std::string> changed_environment(const EnvironmentChanges& changes) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : changes) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string name_of_signal(int signal) {
  static const std::map<int, const char*> names{
      {SIGHUP, "SIGHUP"},   {SIGINT, "SIGINT"},   {SIGQUIT, "SIGQUIT"}, {SIGILL, "SIGILL"},
      {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},
      {SIGKILL, "SIGKILL"}, {SIGSEGV, "SIGSEGV"}, {SIGPIPE, "SIGPIPE"}, {SIGALRM, "SIGALRM"},
      {SIGTERM, "SIGTERM"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"}, {SIGSYS, "SIGSYS"}};
  if (signal == 0) return "";
  return names.contains(signal) ? names.at(signal) : fmt::format("signal {}", signal);
}

struct ChildProcess::State {
  std::optional<Guard> guard;  // of a confined child, which cannot be trusted to end itself
  pid_t pid = 0;
  Descriptor link;
  Descriptor output_pipe;
  std::string unsent;
};

ChildProcess::ChildProcess(std::string_view argument, const EnvironmentChanges& environment)
    : state_(std::make_unique<State>()) {
  if (environment.contains(kScratchVariable))
    state_->guard.emplace(environment.at(kScratchVariable).value_or(""));
  auto link = make_link();
  auto output = make_pipe();
  // This path stays the running executable even if its file is replaced meanwhile.
  state_->pid = spawn("/proc/self/exe", {program_invocation_name, std::string(argument)},
                      environment, link.second.get(), output.second.get());
  if (state_->guard) state_->guard->take_charge_of(state_->pid);
  state_->link = std::move(link.first);
  state_->output_pipe = std::move(output.first);
}

ChildProcess::~ChildProcess() { kill_group(state_->pid); }

void ChildProcess::send(std::string_view bytes) { state_->unsent += bytes; }

std::string ChildProcess::exchange(Seconds timeout) {
  State& state = *state_;
  const short link_events = state.unsent.empty() ? POLLIN : POLLIN | POLLOUT;
  std::array<pollfd, 2> watched{
      {{state.link.get(), link_events, 0}, {state.output_pipe.get(), POLLIN, 0}}};
  // With the link closed the child is on its way out, and no descriptor will say when it is gone.
  const int milliseconds = state.link.get() < 0 ? 1 : static_cast<int>(timeout.count() * 1000) + 1;
  poll(watched.data(), watched.size(), milliseconds);

  if ((watched[0].revents & POLLOUT) != 0) {
    const ssize_t sent =
        ::send(state.link.get(), state.unsent.data(), state.unsent.size(), MSG_NOSIGNAL);
    if (sent > 0) state.unsent.erase(0, sent);
  }
  const std::optional<ProcessEnd> end = peek_end(state.pid);
  std::string received = read_available(state.link);
  if (const std::string printed = read_available(state.output_pipe); !printed.empty())
    output_ = output_tail(output_ + printed, kOutputKept);
  if (received.empty()) end_ = end;
  return received;
}

ProcessUsage ChildProcess::usage() const {
  std::string line;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", state_->pid)), line);
  // Fields count from the one after the name: four times from 11, and resident pages at 21.
  const std::vector<std::string> fields = split(line.substr(line.rfind(')') + 1));
  if (fields.size() < 22) return {};
  std::uint64_t ticks = 0;
  for (std::size_t i = 11; i <= 14; ++i) ticks += parse_number(fields[i]).value_or(0);
  return {static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK)),
          parse_number(fields[21]).value_or(0) * sysconf(_SC_PAGESIZE), fields[0] == "R",
          fields[0] == "T" || fields[0] == "t"};
}

ToolRun run_tool(const std::vector<std::string>& command, Seconds timeout,
                 const std::string& folder) {
  const Guard guard(folder);
  auto pipe = make_pipe();
  const pid_t pid =
      spawn(command.front(), command, {{"TMPDIR", folder}}, std::nullopt, pipe.second.get());
  guard.take_charge_of(pid);
  pipe.second = Descriptor();
  ToolRun run;
  for (const auto start = Clock::now();
       !run.end && Clock::now() - start < timeout && !interrupted();) {
    pollfd watched{pipe.first.get(), POLLIN, 0};
    poll(&watched, 1, watched.fd < 0 ? 1 : 20);
    run.end = peek_end(pid);
    run.output.append(read_available(pipe.first), 0, kToolOutputKept - run.output.size());
  }
  kill_group(pid);
  return run;
}

bool attach_to_parent() {
  int type = 0;
  socklen_t size = sizeof type;
  if (getsockopt(kLinkDescriptor, SOL_SOCKET, SO_TYPE, &type, &size) != 0) return false;
  fcntl(kLinkDescriptor, F_SETFD, FD_CLOEXEC);
  prctl(PR_SET_NAME, "clprobe-worker");
  std::ofstream("/proc/self/oom_score_adj") << "1000";
  // A dump of a worker that holds gigabytes would fill the disk. A limit of one byte, unlike zero,
  // also keeps the kernel from piping the dump to a crash reporter.
  const rlimit no_core{1, 1};
  const rlimit zero_core{0, 0};
  if (setrlimit(RLIMIT_CORE, &no_core) != 0) setrlimit(RLIMIT_CORE, &zero_core);
  confine_if_asked();

  // The main thread may be stuck in a driver when the parent dies, so another one watches the link.
  std::thread([] {
    pollfd link{kLinkDescriptor, POLLRDHUP, 0};
    while (poll(&link, 1, -1) <= 0) {
    }
    if (getpgrp() == getpid()) kill(0, SIGKILL);
    _exit(0);
  }).detach();
  return true;
}

std::string receive_from_parent() {
  std::array<char, 65536> block{};
  ssize_t count = 0;
  do {
    count = read(kLinkDescriptor, block.data(), block.size());
  } while (count < 0 && errno == EINTR);
  return {block.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))};
}

void send_to_parent(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(kLinkDescriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return;
    if (sent > 0) bytes.remove_prefix(sent);
  }
}

std::optional<std::string> capture_stdout(const std::function<void()>& work) {
  auto pipe = make_pipe();
  std::fflush(stdout);
  {
    struct Restore {
      Descriptor saved{dup(STDOUT_FILENO)};
      ~Restore() {
        std::fflush(stdout);
        dup2(saved.get(), STDOUT_FILENO);
      }
    } const restore;
    // Output past the pipe's capacity is lost, where waiting for a reader would look like a hang.
    fcntl(pipe.second.get(), F_SETFL, O_NONBLOCK);
    dup2(pipe.second.get(), STDOUT_FILENO);
    work();
  }
  return read_available(pipe.first);
}

}  // namespace clprobe
