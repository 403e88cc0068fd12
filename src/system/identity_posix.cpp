#include <pwd.h>
#include <unistd.h>

#include <array>

#include "system/console.h"
#include "system/identity.h"

namespace clprobe {
namespace {

void add_variable(std::vector<std::string>& spellings, const char* name) {
  if (const auto value = environment_variable(name)) spellings.push_back(*value);
}

}  // namespace

Identity local_identity() {
  Identity identity;
  for (const char* name : {"USER", "LOGNAME", "SUDO_USER"}) add_variable(identity.users, name);
  add_variable(identity.hosts, "HOSTNAME");
  add_variable(identity.homes, "HOME");

  passwd entry{};
  passwd* found = nullptr;
  std::array<char, 16384> strings{};
  getpwuid_r(geteuid(), &entry, strings.data(), strings.size(), &found);
  if (found != nullptr) {
    identity.users.emplace_back(entry.pw_name);
    identity.homes.emplace_back(entry.pw_dir);
  }

  std::array<char, 256> host{};
  if (gethostname(host.data(), host.size() - 1) == 0) identity.hosts.emplace_back(host.data());
  return identity;
}

}  // namespace clprobe
