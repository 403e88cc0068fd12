#include "system/files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

#include "clprobe/errors.h"

namespace clprobe {
namespace {

namespace fs = std::filesystem;

class WriteFile : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  std::string path(const std::string& name) const { return (folder_ / name).string(); }
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder_), {}); }

  std::string content(const std::string& name) const {
    std::ifstream file(path(name));
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  fs::path folder_ = fs::path(testing::TempDir()) / std::to_string(std::random_device()());
};

TEST_F(WriteFile, CheckingLeavesNoTrace) {
  write_file(path("old"), "kept");
  check_writable(path("old"));
  check_writable(path("new"));
  EXPECT_EQ(content("old"), "kept");
  EXPECT_EQ(file_count(), 1);
}

TEST_F(WriteFile, KeepsTheLinkAndThePermissions) {
  constexpr auto kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  write_file(path("real"), "old");
  fs::permissions(path("real"), kPrivate);
  fs::create_symlink("real", path("link"));
  write_file(path("link"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(content("real"), "new");
  EXPECT_EQ(fs::status(path("real")).permissions(), kPrivate);
  EXPECT_EQ(file_count(), 2);
}

TEST_F(WriteFile, FollowsALinkToAFileThatIsNotThereYet) {
  fs::create_symlink("later", path("link"));
  write_file(path("link"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(content("later"), "new");
}

TEST_F(WriteFile, TheCheckRefusesWhatWritingWould) {
  fs::create_symlink("loop", path("loop"));
  for (const std::string& target :
       {path("missing/file"), path(""), path("new/"), path("loop"), path(std::string(300, 'n'))}) {
    const auto names_it = testing::ThrowsMessage<UserError>(testing::HasSubstr(target));
    EXPECT_THAT([&] { check_writable(target); }, names_it);
    EXPECT_THAT([&] { write_file(target, "text"); }, names_it);
  }
  EXPECT_EQ(file_count(), 1);
}

}  // namespace
}  // namespace clprobe
