#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "catalog/findings.h"
#include "catalog/image_formats.h"
#include "catalog/properties.h"
#include "catalog/variables.h"
#include "drivers/host.h"

namespace clprobe {
namespace {

TEST(PropertyTable, NamesCodesAndLabelsAreUnique) {
  for (const Scope scope : {Scope::platform, Scope::device}) {
    std::set<std::uint32_t> codes;
    std::set<std::pair<std::string_view, std::string_view>> labels;
    for (const PropertyInfo& info : property_table(scope)) {
      EXPECT_EQ(find_property(info.name), &info) << info.name;
      EXPECT_TRUE(codes.insert(info.code).second) << info.name;
      EXPECT_TRUE(labels.emplace(info.group, info.label).second) << info.name;
    }
  }
  EXPECT_TRUE(is_alias("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES"));
  EXPECT_FALSE(is_alias("CL_DEVICE_QUEUE_PROPERTIES"));
}

TEST(PropertyTable, AValueUnderAnAliasReachesTheMainName) {
  Properties properties;
  properties.set("CL_DEVICE_QUEUE_ON_HOST_PROPERTIES", std::uint64_t{3});
  add_aliases(Scope::device, properties);
  EXPECT_EQ(properties.number("CL_DEVICE_QUEUE_PROPERTIES"), 3U);
}

TEST(FindingCatalogue, IdsAreUniqueAndEachHasAMeaningAndAdvice) {
  std::set<std::string_view> ids;
  for (const FindingInfo& info : all_finding_infos()) {
    EXPECT_TRUE(ids.insert(info.id).second) << info.id;
    EXPECT_TRUE(info.meaning.ends_with('.') && info.advice.ends_with('.')) << info.id;
  }
}

TEST(ImageFormats, AreNamedOrNumbered) {
  EXPECT_EQ(image_format_name(0x10B5, 0x10DE), "CL_RGBA/CL_FLOAT");
  EXPECT_EQ(image_format_name(0x10C1, 0x7777), "CL_sRGBA/0x7777");
}

TEST(Variables, OnlyThoseThatSteerDriversAreKnown) {
  EXPECT_EQ(variable_effect("POCL_MEMORY_LIMIT"), VariableEffect::alters);
  EXPECT_EQ(variable_effect("NEO_OCL_FilterBdfPath"), VariableEffect::hides);
  EXPECT_EQ(variable_effect("POCL_DEBUG"), VariableEffect::other);
  for (const char* name : {"HOME", "NEO_TOKEN", "GPU_PASSWORD", "HIP_VISIBLE_DEVICES", ""}) {
    EXPECT_EQ(variable_effect(name), std::nullopt) << name;
  }
}

TEST(DeviceNodes, AreThoseOfGpus) {
  const std::string dev = testing::TempDir() + "clprobe-dev-" + std::to_string(getpid());
  std::filesystem::create_directories(dev + "/dri");
  for (const char* name :
       {"dri/renderD128", "dri/card0", "kfd", "nvidia0", "nvidia-caps", "null"}) {
    std::ofstream(dev + "/" + name).put('\n');
  }
  std::filesystem::permissions(dev + "/kfd", std::filesystem::perms::none);
  const bool may_open_anything = std::ifstream(dev + "/kfd").is_open();
  const std::vector<DeviceNode> expected{
      {dev + "/dri/renderD128", true}, {dev + "/kfd", may_open_anything}, {dev + "/nvidia0", true}};
  EXPECT_EQ(gpu_device_nodes(dev), expected);
  std::filesystem::remove_all(dev);
}

}  // namespace
}  // namespace clprobe
