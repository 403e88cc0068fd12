#include "rules/portable.h"

#include <gmock/gmock.h>

#include "unit/rules/sample_report.h"

namespace clprobe::samples {
namespace {

using Indices = std::vector<std::size_t>;

Device device_of(std::string_view version, std::string_view edits) {
  return report_of(version, edits).platforms[0].devices[0];
}

PortableLimit shared_by(const Device& a, const Device& b, std::string_view label) {
  for (const PortableLimit& limit : portable_limits({&a, &b})) {
    if (limit.label == label) return limit;
  }
  return {};
}

TEST(PortableLimits, TheSmallestFigureSetsEach) {
  const Device a = device_of("1.2", "LOCAL_MEM_SIZE=49152;MAX_WORK_ITEM_SIZES=64,64,8");
  const Device b = device_of("1.2", "");
  EXPECT_EQ(shared_by(a, b, "Local memory size").value, 32768U);
  EXPECT_EQ(shared_by(a, b, "Local memory size").set_by, Indices{1});
  EXPECT_EQ(shared_by(a, b, "Max work-items in z").set_by, Indices{0});
  EXPECT_EQ(shared_by(a, b, "Max work-items in x").set_by, (Indices{0, 1}));
}

TEST(PortableLimits, AProbeLowersAFigureOnlyWhereItFailed) {
  Device a = device_of("1.2", "LOCAL_MEM_SIZE=49152");
  const Device b = a;
  a.limits = {
      {.probe = "local-memory",
       .works = 49148,
       .verdict = Verdict::below,
       .failure = Failure{.size = 49152}},
      {.probe = "allocation", .reported = 0x20000000, .works = 4096, .verdict = Verdict::partial},
      {.probe = "samplers", .verdict = Verdict::broken}};
  EXPECT_EQ(shared_by(a, b, "Local memory size").value, 49148U);
  EXPECT_TRUE(shared_by(a, b, "Local memory size").measured);
  EXPECT_EQ(shared_by(a, b, "Max allocation").value, 0x20000000U);
  EXPECT_EQ(shared_by(a, b, "Max samplers").set_by, Indices{0});
  EXPECT_EQ(shared_by(a, b, "Max samplers").value, 0U);
}

TEST(PortableLimits, AnAbsentFeatureIsZeroAndAMissingValueIsUnknown) {
  const Device a = device_of("1.1", "IMAGE_SUPPORT=0;!LOCAL_MEM_SIZE");
  const Device b = device_of("2.0", "");
  for (const char* label : {"Max 2D width", "Max global variable"}) {
    EXPECT_EQ(shared_by(a, b, label).set_by, Indices{0});
    EXPECT_EQ(shared_by(a, b, label).value, 0U);
  }
  EXPECT_EQ(shared_by(a, b, "Local memory size").value, 32768U);
  EXPECT_EQ(shared_by(a, b, "Local memory size").unknown_on, Indices{0});
}

}  // namespace
}  // namespace clprobe::samples
