#include "compare/match.h"

#include <gtest/gtest.h>

#include "model/selection.h"
#include "model/text.h"
#include "unit/compare/reports.h"

namespace clprobe::gate_test {
namespace {

// "0:0>1:0" for a pair; a side is empty where the device is missing.
std::string pairs_of(const Report& before, const Report& after) {
  const DeviceList old_devices(before);
  const DeviceList new_devices(after);
  const auto id = [](const DeviceRef* ref) { return ref != nullptr ? ref->device->id : ""; };
  std::vector<std::string> pairs;
  for (const DevicePair& pair : match_devices(old_devices, new_devices)) {
    pairs.push_back(id(pair.before) + ">" + id(pair.after));
  }
  return join(pairs, " ");
}

TEST(MatchDevices, FollowsDevicesAndNeverPairsStrangers) {
  constexpr std::uint64_t kCpu = CL_DEVICE_TYPE_CPU;
  constexpr std::uint64_t kGpu = CL_DEVICE_TYPE_GPU;
  const struct {
    const char* what;
    std::vector<DeviceSketch> before, after;
    const char* pairs;
  } cases[] = {
      {"reordered", {{"A", "x"}, {"B", "y"}}, {{"B", "y"}, {"A", "x"}}, "1:0>0:0 0:0>1:0"},
      {"renamed", {{"A", "Ellesmere"}}, {{"A", "gfx803"}}, "0:0>0:0"},
      {"both renamed and swapped",
       {{"A", "small", kGpu, "Acme", 4}, {"A", "big", kGpu, "Acme", 64}},
       {{"A", "g2", kGpu, "Acme", 64}, {"A", "g1", kGpu, "Acme", 4}},
       "1:0>0:0 0:0>1:0"},
      {"the better of two cards is gone",
       {{"A", "big"}, {"A", "small"}},
       {{"A", "small"}},
       "1:0>0:0 0:0>"},
      {"the first of two twins is gone",
       {{"A", "x", kGpu, "Acme", 8, "", 3}, {"A", "x", kGpu, "Acme", 8, "", 7}},
       {{"A", "x", kGpu, "Acme", 8, "", 7}},
       "1:0>0:0 0:0>"},
      {"two drivers share a device name",
       {{"Clover", "llvmpipe", kCpu}},
       {{"rusticl", "llvmpipe", kCpu}},
       ">0:0 0:0>"},
      {"a GPU fell back to the CPU",
       {{"rusticl", "navi"}},
       {{"rusticl", "llvmpipe", kCpu}},
       ">0:0 0:0>"},
      {"another maker's GPU",
       {{"rusticl", "navi", kGpu, "AMD"}},
       {{"rusticl", "iris", kGpu, "Intel"}},
       ">0:0 0:0>"},
      {"another maker's CPU",
       {{"PoCL", "skylake", kCpu, "Intel"}},
       {{"PoCL", "znver3", kCpu, "AMD"}},
       "0:0>0:0"},
      {"the platform was renamed",
       {{"HD Graphics", "Gen9", kGpu, "Intel", 24, "Intel"}},
       {{"Graphics", "UHD 620", kGpu, "Intel", 24, "Intel"}},
       "0:0>0:0"},
  };
  for (const auto& one : cases) {
    EXPECT_EQ(pairs_of(report_of(one.before), report_of(one.after)), one.pairs) << one.what;
  }
}

TEST(MatchDevices, ATwinThatWasLeftOutKeepsItsPartner) {
  const Report twins = report_of({{"A", "x"}, {"A", "x"}});
  Report second_only = twins;
  select_devices(second_only, {"1:0"});
  EXPECT_EQ(pairs_of(twins, second_only), "1:0>1:0 0:0>0:0");
}

}  // namespace
}  // namespace clprobe::gate_test
