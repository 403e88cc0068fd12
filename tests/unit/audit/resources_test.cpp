#include "system/resources.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "model/units.h"

namespace clprobe {
namespace {

std::uint64_t available_with(const std::map<std::string, std::string>& files) {
  const auto root =
      std::filesystem::temp_directory_path() / ("clprobe-test-" + std::to_string(getpid()));
  for (const auto& [name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text;
  }
  std::ofstream(root / "proc/meminfo") << "MemTotal: 9999999 kB\nMemAvailable: 2048 kB\n";
  const std::uint64_t available = available_host_memory(root);
  std::filesystem::remove_all(root);
  return available;
}

TEST(AvailableHostMemory, IsTheSystemsWhereNoGroupLimitsIt) {
  EXPECT_EQ(
      available_with({{"proc/self/cgroup", "0::/a\n"}, {"sys/fs/cgroup/a/memory.max", "max\n"}}),
      2 * kMiB);
}

TEST(AvailableHostMemory, CountsAnAncestorsLimitLessWhatCannotBeReclaimed) {
  EXPECT_EQ(available_with({{"proc/self/cgroup", "0::/a/b\n"},
                            {"sys/fs/cgroup/a/memory.max", "1000\n"},
                            {"sys/fs/cgroup/a/memory.current", "700\n"},
                            {"sys/fs/cgroup/a/memory.stat", "anon 500\ninactive_file 200\n"}}),
            500U);
}

TEST(AvailableHostMemory, ReadsVersionOneGroupsInAContainer) {
  EXPECT_EQ(available_with({{"proc/self/cgroup", "4:memory:/docker/abc\n"},
                            {"sys/fs/cgroup/memory/memory.limit_in_bytes", "4096\n"},
                            {"sys/fs/cgroup/memory/memory.usage_in_bytes", "96\n"}}),
            4000U);
}

}  // namespace
}  // namespace clprobe
