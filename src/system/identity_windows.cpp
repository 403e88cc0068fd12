#include <array>

#include "model/text.h"
#include "system/console.h"
#include "system/identity.h"
#include "system/win32.h"

namespace clprobe {

Identity local_identity() {
  Identity identity;
  const auto add_variable = [](std::vector<std::string>& spellings, const char* name) {
    if (const auto value = environment_variable(name)) spellings.push_back(*value);
  };
  add_variable(identity.users, "USERNAME");
  add_variable(identity.hosts, "COMPUTERNAME");
  add_variable(identity.hosts, "USERDNSDOMAIN");
  add_variable(identity.homes, "HOME");

  // Temporary folders are named by the short form of a path, and compilers turn the slashes.
  if (const auto profile = environment_variable("USERPROFILE")) {
    const std::string short_form = win32::utf8(win32::text_from([&](wchar_t* buffer, DWORD room) {
      return GetShortPathNameW(win32::wide(*profile).c_str(), buffer, room);
    }));
    for (const std::string& home : {*profile, short_form}) {
      identity.homes.push_back(home);
      identity.homes.push_back(replace_all(home, "\\", "/"));
    }
  }

  std::array<wchar_t, 512> name{};
  DWORD room = name.size();
  if (GetUserNameW(name.data(), &room) != 0) identity.users.push_back(win32::utf8(name.data()));
  for (const auto form : {ComputerNameNetBIOS, ComputerNameDnsFullyQualified}) {
    room = name.size();
    if (GetComputerNameExW(form, name.data(), &room) != 0) {
      identity.hosts.push_back(win32::utf8(name.data()));
    }
  }
  return identity;
}

}  // namespace clprobe
