#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>
#include <optional>

#include "model/text.h"
#include "model/units.h"
#include "system/resources.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kUnlimited = std::numeric_limits<std::uint64_t>::max();

// The number after the word `key` in a file, or with no key the file's first word.
std::optional<std::uint64_t> number_in(const std::filesystem::path& file,
                                       std::string_view key = "") {
  std::ifstream in(file);
  std::string word;
  while (!key.empty() && in >> word && word != key) {
  }
  return in >> word ? parse_number(word) : std::nullopt;
}

struct GroupFiles {
  const char* mount;
  std::vector<const char*> limits;
  const char* usage;
  const char* reclaimable;
};

std::uint64_t room_in_group(const std::filesystem::path& group, const GroupFiles& files) {
  std::uint64_t limit = kUnlimited;
  for (const char* name : files.limits) {
    limit = std::min(limit, number_in(group / name).value_or(kUnlimited));
  }
  const std::uint64_t usage = number_in(group / files.usage).value_or(0);
  const std::uint64_t cache = number_in(group / "memory.stat", files.reclaimable).value_or(0);
  return limit - std::min(limit, usage - std::min(usage, cache));
}

// Every ancestor's limit binds too. In a container the mount may start below the path that is
// named, and then the mount's root holds the limit.
std::uint64_t room_in_groups(const std::string& root) {
  const GroupFiles version1{"/sys/fs/cgroup/memory",
                            {"memory.limit_in_bytes"},
                            "memory.usage_in_bytes",
                            "total_inactive_file"};
  const GroupFiles version2{
      "/sys/fs/cgroup", {"memory.max", "memory.high"}, "memory.current", "inactive_file"};
  std::uint64_t room = kUnlimited;
  std::ifstream groups(root + "/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find("memory:") == std::string::npos) continue;
    const GroupFiles& files = unified ? version2 : version1;
    std::filesystem::path group = root + files.mount;
    room = std::min(room, room_in_group(group, files));
    for (const std::string& part : split(line.substr(line.find(":/") + 1), "/")) {
      group /= part;
      room = std::min(room, room_in_group(group, files));
    }
  }
  return room;
}

std::uint64_t room_under_limits() {
  std::uint64_t room = kUnlimited;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) room = std::min<std::uint64_t>(room, limit.rlim_cur);
  }
  return room;
}

}  // namespace

std::uint64_t available_host_memory(const std::string& root) {
  const auto kilobytes = number_in(root + "/proc/meminfo", "MemAvailable:");
  const std::uint64_t system =
      kilobytes ? *kilobytes * kKiB
                : static_cast<std::uint64_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  return std::min({system, room_in_groups(root), room_under_limits()});
}

std::optional<std::uint64_t> process_memory_cap() {
  const std::uint64_t room = room_under_limits();
  return room != kUnlimited ? std::optional(room) : std::nullopt;
}

std::optional<std::uint64_t> tight_open_files_cap() {
  constexpr rlim_t kAmple = 128;
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0 || limit.rlim_cur >= kAmple) return std::nullopt;
  return limit.rlim_cur;
}

unsigned usable_cores() {
  cpu_set_t set;
  return sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 1;
}

}  // namespace clprobe
