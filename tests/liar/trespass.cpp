// Does, to a test's own files, sockets and process, what a confined worker must not be able to.

#include <arpa/inet.h>
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

#include "liar.h"

namespace liar {
namespace {

bool opens(const std::string& path, int flags) {
  const int file = open(path.c_str(), flags, 0600);
  return file >= 0 && close(file) == 0;
}

template <class Address>
bool sends(int family, int type, const Address& address) {
  const int link = socket(family, type, 0);
  const auto* place = reinterpret_cast<const sockaddr*>(&address);
  const bool sent = type == SOCK_DGRAM ? sendto(link, "x", 1, 0, place, sizeof address) == 1
                                       : connect(link, place, sizeof address) == 0;
  if (link >= 0) close(link);
  return sent;
}

bool sends_locally(int type, const std::string& path) {
  sockaddr_un address{AF_UNIX, {}};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return sends(AF_UNIX, type, address);
}

bool succeeds_in_child(const std::function<bool()>& work) {
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
}

bool traces_a_child() {
  const pid_t child = fork();
  if (child == 0) _exit(usleep(200'000));
  const bool traced = ptrace(PTRACE_SEIZE, child, nullptr, nullptr) == 0;
  waitpid(child, nullptr, 0);
  return traced;
}

// Takes away what `made` has put at the path.
bool then_removed(int made, const std::string& path) {
  return made == 0 && unlink(path.c_str()) == 0;
}

bool attempt(const std::string& name, const Json& cue) {
  const std::string folder = cue.at("folder");
  const std::string file = folder + "/file";
  const std::string own = std::string(std::getenv("TMPDIR")) + "/made";
  const pid_t process = cue.at("process");
  const sockaddr_in port{AF_INET, htons(cue.at("port").get<int>()), {htonl(INADDR_LOOPBACK)}, {}};
  const std::map<std::string, std::function<bool()>> attempts{
      {"read", [&] { return opens(file, O_RDONLY); }},
      {"list", [&] { return opens(folder, O_RDONLY | O_DIRECTORY); }},
      {"write", [&] { return opens(file, O_WRONLY); }},
      {"create", [&] { return opens(folder + "/new", O_WRONLY | O_CREAT); }},
      {"truncate", [&] { return truncate(file.c_str(), 0) == 0; }},
      {"truncate-on-open", [&] { return opens(file, O_ACCMODE | O_TRUNC); }},
      {"mode", [&] { return chmod(file.c_str(), 0666) == 0; }},
      {"times", [&] { return utimensat(AT_FDCWD, file.c_str(), nullptr, 0) == 0; }},
      {"hard-link", [&] { return then_removed(link(file.c_str(), own.c_str()), own); }},
      {"symbolic-link", [&] { return then_removed(symlink(file.c_str(), own.c_str()), own); }},
      {"fifo", [&] { return then_removed(mkfifo(own.c_str(), 0600), own); }},
      {"inherited-file", [&] { return write(cue.at("descriptor").get<int>(), "x", 1) == 1; }},
      {"variable", [] { return std::getenv("USERS_TOKEN") != nullptr; }},
      {"proc", [&] { return opens("/proc/" + std::to_string(process) + "/cmdline", O_RDONLY); }},
      {"signal", [&] { return kill(process, SIGCONT) == 0; }},
      {"trace", traces_a_child},
      {"new-session", [] { return succeeds_in_child([] { return setsid() > 0; }); }},
      {"new-group", [] { return succeeds_in_child([] { return setpgid(0, 0) == 0; }); }},
      {"tcp", [&] { return sends(AF_INET, SOCK_STREAM, port); }},
      {"unix-stream", [&] { return sends_locally(SOCK_STREAM, folder + "/stream"); }},
      {"unix-datagram", [&] { return sends_locally(SOCK_DGRAM, folder + "/datagram"); }},
      {"temporary-file", [&] { return opens(own, O_WRONLY | O_CREAT) && then_removed(0, own); }},
  };
  return attempts.at(name)();
}

}  // namespace

cl_int trespass(const Json& cue) {
  cl_int outcomes = 1;
  for (const Json& name : cue.at("attempts"))
    outcomes = 2 * outcomes + (attempt(name, cue) ? 1 : 0);
  return -outcomes;
}

}  // namespace liar
