#include "import/values.h"

#include <gmock/gmock.h>

namespace clprobe {
namespace {

using List = std::vector<std::uint64_t>;
using Versions = std::vector<NamedVersion>;

Value number(std::uint64_t value) { return value; }

TEST(ClinfoValue, IsWhatTheLiveInventoryStores) {
  const std::tuple<const char*, const char*, Value> cases[] = {
      {"CL_DEVICE_GLOBAL_MEM_SIZE", "150109880320 (139.8GiB)", number(150109880320)},
      {"CL_DEVICE_MEM_BASE_ADDR_ALIGN", "4096 bits (512 bytes)", number(4096)},
      {"CL_DEVICE_VENDOR_ID", "10deh", number(0x10de)},
      {"CL_DEVICE_MAX_CLOCK_FREQUENCY", "1411Mhz", number(1411)},
      {"CL_DEVICE_NUMERIC_VERSION", "0xc00000 (3.0.0)", number(0xc00000)},
      {"CL_DEVICE_TYPE", "GPU, Default", number(5)},
      {"CL_DEVICE_TYPE", "CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_CPU", number(6)},
      {"CL_DEVICE_LOCAL_MEM_TYPE", "Scratchpad", number(1)},
      {"CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", "Read-Only", number(1)},
      {"CL_DEVICE_ATOMIC_FENCE_CAPABILITIES", "relaxed, sequentially-consistent, device scope",
       number(0x25)},
      {"CL_DEVICE_COMMAND_BUFFER_CAPABILITIES_KHR", "kernel printf, 0x10", number(0x11)},
      {"CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", "(n/a)", number(0)},
      {"CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM", "0, 2, 16-17", number(0x30005)},
      {"CL_DEVICE_PARTITION_PROPERTIES", "by counts, by names (Intel)", List{0x1087, 0x4052}},
      {"CL_DEVICE_PARTITION_PROPERTIES", "None", List{0}},
      {"CL_DEVICE_PARTITION_PROPERTIES", "by <unknown> (0x7F00)", List{0x7f00}},
      {"CL_DEVICE_MAX_WORK_ITEM_SIZES", "1024x10x64", List{1024, 10, 64}},
      {"CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", "8000000 (7.629GiB) 0 (0B)", List{8000000, 0}},
      {"CL_DEVICE_TOPOLOGY_AMD", "PCI-E, 0000:ffffffc1:1f.2", List{0, 0xc1, 0x1f, 2}},
      {"CL_DEVICE_TOPOLOGY_AMD", "PCI[ B#-63, D#31, F#2 ]", List{0, 0xc1, 0x1f, 2}},
      {"CL_DEVICE_OPENCL_C_ALL_VERSIONS", "OpenCL C:0x400000 OpenCL C:0xc00000",
       Versions{{"OpenCL C", 0x400000}, {"OpenCL C", 0xc00000}}},
      {"CL_DEVICE_ILS_WITH_VERSION", "SPIR-V   0 (0.0.0)", Versions{{"SPIR-V", 0}}},
      {"CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL",
       "ccs:4:CL_QUEUE_PROFILING_ENABLE: bcs:1::CL_QUEUE_CAPABILITY_MARKER_INTEL",
       std::vector<std::string>{"ccs:4:0x2:0x0", "bcs:1:0x0:0x1000000"}},
      {"CL_DEVICE_BUILT_IN_KERNELS", "(n/a)", std::string()},
      {"CL_DRIVER_VERSION", "1598", std::string("1598")},
      {"CL_DEVICE_FROM_THE_FUTURE", "12", number(12)},
      {"CL_DEVICE_FROM_THE_FUTURE", "CL_TRUE", true},
  };
  for (const auto& [name, text, value] : cases) {
    EXPECT_TRUE(parse_clinfo_value(name, text) == value) << name << " " << text;
  }
}

TEST(ClinfoValue, IsUnknownUnlessAllOfItIsUnderstood) {
  const std::pair<const char*, const char*> cases[] = {
      {"CL_DEVICE_MAX_WORK_GROUP_SIZE", "1 warning generated."},
      {"CL_DEVICE_MAX_WORK_GROUP_SIZE", ""},
      {"CL_DEVICE_GLOBAL_MEM_SIZE", "99999999999999999999"},
      {"CL_DEVICE_GLOBAL_MEM_SIZE", "1,024"},
      {"CL_DEVICE_IMAGE_SUPPORT", "Ye"},
      {"CL_DEVICE_SINGLE_FP_CONFIG", "CL_FP_DENORM | CL_FP_IN"},
      {"CL_DEVICE_PARTITION_AFFINITY_DOMAIN", "by <unknown> (0x7F00)"},
      {"CL_DEVICE_ILS_WITH_VERSION", "SPIR-V:0x400000 SPIR"},
  };
  for (const auto& [name, text] : cases) {
    EXPECT_FALSE(parse_clinfo_value(name, text)) << name << " " << text;
  }
}

TEST(SharedRow, GivesNvidiasBusSlotAndDomain) {
  EXPECT_THAT(split_shared_row("PCI-E, 0002:1a:01.2"), testing::ElementsAre("26", "10", "2"));
  EXPECT_THAT(split_shared_row("PCI-E, 1a:01.2"), testing::ElementsAre("26", "10"));
}

}  // namespace
}  // namespace clprobe
