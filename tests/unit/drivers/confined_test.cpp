#include "drivers/confined.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "system/files.h"

namespace clprobe {
namespace {

using testing::UnorderedElementsAre;

// What may be read of these files, of which the first is the driver.
std::vector<std::string> readable_of(const std::vector<std::string>& files) {
  const TemporaryFolder folder;
  const std::filesystem::path root = std::filesystem::canonical(folder.path());
  for (const std::string& file : files) {
    std::filesystem::create_directories((root / file).parent_path());
    std::ofstream(root / file).flush();
  }
  std::vector<std::string> readable;
  for (const std::string& allowed : installation_of(root / files.front(), root / "var/lib/ada")) {
    for (const std::string& file : files) {
      if (((root / file).string() + "/").starts_with(allowed + "/")) readable.push_back(file);
    }
  }
  return readable;
}

TEST(InstallationOf, TakesACondaPrefixsLibrariesAndTools) {
  EXPECT_THAT(readable_of({"env/lib/cpu/libcl.so", "env/lib/libtbb.so.12", "env/bin/ld",
                           "env/conda-meta/history", "env/.condarc", "env/etc/token"}),
              UnorderedElementsAre("env/lib/cpu/libcl.so", "env/lib/libtbb.so.12", "env/bin/ld"));
}

TEST(InstallationOf, LeavesOutTheUsersOwnFoldersOfAPrefix) {
  EXPECT_THAT(readable_of({".local/lib/libpocl.so", ".local/share/pocl/kernel.bc",
                           ".local/share/keyrings/login", ".local/bin/deploy"}),
              UnorderedElementsAre(".local/lib/libpocl.so", ".local/share/pocl/kernel.bc"));
}

TEST(InstallationOf, TakesOnlyLibrariesFromAHome) {
  EXPECT_THAT(readable_of({"var/lib/ada/libcl.so", "var/lib/ada/libm.so.1", "var/lib/ada/.sops",
                           "var/lib/ada/notes", "var/lib/database"}),
              UnorderedElementsAre("var/lib/ada/libcl.so", "var/lib/ada/libm.so.1"));
}

}  // namespace
}  // namespace clprobe
