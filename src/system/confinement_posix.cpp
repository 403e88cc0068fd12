// Landlock decides which files may be opened, and a filter of system calls denies the rest. Neither
// needs user namespaces, which containers and some distributions withhold. Only what Landlock had
// in Linux 5.19 is used, so that a worker is confined in the same way on every kernel.

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "clprobe/errors.h"
#include "system/confinement.h"
#include "system/console.h"
#include "system/posix.h"

namespace clprobe {
namespace {

// The first that lets a file move between folders, as drivers' caches need.
constexpr long kLandlockVersion = 2;

constexpr std::uint64_t kMoveRight = 1U << 13U;  // older headers lack LANDLOCK_ACCESS_FS_REFER
constexpr std::uint64_t kAllRights = 2 * kMoveRight - 1;
constexpr std::uint64_t kReadRights = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t kRunRights = kReadRights | LANDLOCK_ACCESS_FS_EXECUTE;
constexpr std::uint64_t kWriteRights = kReadRights | LANDLOCK_ACCESS_FS_WRITE_FILE;
// No symbolic links, pipes, sockets or devices, which could mislead whoever reads the folder.
constexpr std::uint64_t kScratchRights =
    kWriteRights | kMoveRight | LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_DIR |
    LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR;

// Each is followed by a number, since a path can hold any separator.
constexpr const char* kReadableVariable = "CLPROBE_CONFINED_READABLE_";
constexpr const char* kDeviceVariable = "CLPROBE_CONFINED_DEVICE_";

void confirm(long result, const std::string& what) {
  if (result >= 0) return;
  throw UserError(fmt::format("the worker cannot be confined: {}: {}", what,
                              std::generic_category().message(errno)));
}

std::vector<std::string> numbered_variables(const char* stem) {
  std::vector<std::string> values;
  while (auto value = environment_variable((stem + std::to_string(values.size())).c_str()))
    values.push_back(*value);
  return values;
}

void grant(long rules, const std::string& path, std::uint64_t rights) {
  const int file = open(path.c_str(), O_PATH | O_CLOEXEC);
  if (file < 0) return;
  struct stat status {};
  confirm(fstat(file, &status), path);
  if (!S_ISDIR(status.st_mode)) rights &= ~LANDLOCK_ACCESS_FS_READ_DIR;
  const landlock_path_beneath_attr rule{rights, file};
  confirm(syscall(__NR_landlock_add_rule, rules, LANDLOCK_RULE_PATH_BENEATH, &rule, 0), path);
  // A rule belongs to an inode, and /proc makes a new one for a file that nobody holds.
  if (!path.starts_with("/proc/")) close(file);
}

void restrict_files(const std::string& scratch) {
  const landlock_ruleset_attr handled{kAllRights};
  const long rules = syscall(__NR_landlock_create_ruleset, &handled, sizeof handled, 0);
  confirm(rules, "Landlock");
  for (const std::string& path : numbered_variables(kReadableVariable))
    grant(rules, path, kRunRights);
  for (const std::string& path : numbered_variables(kDeviceVariable))
    grant(rules, path, kWriteRights);
  grant(rules, "/proc/self", kReadRights);
  grant(rules, "/proc/self/task", kWriteRights);  // where drivers name their threads
  grant(rules, scratch, kScratchRights);
  confirm(syscall(__NR_landlock_restrict_self, rules, 0), "Landlock");
  close(static_cast<int>(rules));
}

// What was opened before is not subject to Landlock.
void close_inherited_files() {
  std::vector<int> open_files;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd"))
    open_files.push_back(std::stoi(entry.path().filename()));
  for (const int file : open_files) {
    if (file > kLinkDescriptor) close(file);
  }
}

void drop_privileges() {
  confirm(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  const __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3]{};
  confirm(syscall(SYS_capset, &header, none), "capset");
}

}  // namespace

std::string why_not_confinable() {
  const long version =
      syscall(__NR_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 0 && errno == EOPNOTSUPP) return "Landlock is switched off in this kernel";
  if (version < kLandlockVersion) return "this system lacks the Landlock of Linux 5.19 or later";
  return can_filter_system_calls() ? "" : "clprobe cannot filter system calls on this system";
}

EnvironmentChanges confining_variables(const Confinement& confinement, const DriverFiles& driver) {
  const std::string scratch = std::filesystem::absolute(confinement.scratch);
  EnvironmentChanges variables{{kScratchVariable, scratch},
                               {"HOME", scratch},
                               {"TMPDIR", scratch},
                               {"XDG_CACHE_HOME", scratch}};
  const auto number = [&](const char* stem, const std::vector<std::string>& paths) {
    std::size_t count = 0;
    for (const std::string& path : paths) {
      if (!path.empty()) variables[stem + std::to_string(count++)] = path;
    }
  };
  std::vector<std::string> readable = driver.readable;
  readable.push_back(confinement.readable);
  number(kReadableVariable, readable);
  number(kDeviceVariable, driver.devices);
  return variables;
}

void confine_if_asked() {
  const auto scratch = environment_variable(kScratchVariable);
  if (!scratch) return;
  // A thread that is running already, as a preloaded library's may be, would stay free.
  const std::filesystem::directory_iterator threads("/proc/self/task");
  if (std::distance(begin(threads), end(threads)) != 1)
    throw UserError("the worker cannot be confined: it has a second thread already");
  close_inherited_files();
  drop_privileges();
  restrict_files(*scratch);
  confirm(chdir(scratch->c_str()), *scratch);
  confirm(filter_system_calls(), "seccomp");
}

}  // namespace clprobe
