#include "audit/card.h"

#include <gtest/gtest.h>

#include "kit.h"
#include "model/units.h"

namespace clprobe {
namespace {

Properties card(std::uint64_t type, std::uint64_t memory, std::uint64_t vendor = 1) {
  Properties device;
  device.set("CL_DEVICE_TYPE", type);
  device.set("CL_DEVICE_GLOBAL_MEM_SIZE", memory);
  device.set("CL_DEVICE_VENDOR_ID", vendor);
  return device;
}

constexpr std::uint64_t kCpu = 2;
constexpr std::uint64_t kGpu = 4;

TEST(MemoryBudget, IsHalfOfTheMemoryThatATrialWouldDrawOn) {
  EXPECT_EQ(memory_budget(card(kGpu, 24 * kGiB), {}, 8 * kGiB), 12 * kGiB);
  EXPECT_EQ(memory_budget(card(kCpu, 24 * kGiB), {}, 8 * kGiB), 4 * kGiB);
  EXPECT_EQ(memory_budget(card(kGpu, 1024 * kGiB), {}, 8 * kGiB), 4 * kGiB);
  EXPECT_EQ(memory_budget(card(kGpu, 24 * kGiB), {.memory_budget = 20 * kGiB}, 8 * kGiB),
            20 * kGiB);

  Properties busy = card(kGpu, 24 * kGiB);
  busy.set("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD", std::vector<std::uint64_t>{2 * kMiB, kMiB});
  EXPECT_EQ(memory_budget(busy, {}, 8 * kGiB), kGiB);
}

TEST(DeviceQueues, SeparateCardsRunAtOnceAndAllElseTakesTurns) {
  Report report;
  report.platforms = {
      {.devices = {{.properties = card(kGpu, kGiB, 1)}, {.properties = card(kGpu, kGiB, 2)}}},
      {.devices = {{.properties = card(kGpu, kGiB, 2)}, {.properties = card(kCpu, kGiB)}}},
      {.devices = {{.properties = card(kCpu, kGiB)}}}};
  const auto queues = device_queues(report);
  ASSERT_EQ(queues.size(), 3U);
  EXPECT_EQ(queues[0].size(), 1U);
  EXPECT_EQ(queues[1].at(0).card, queues[1].at(1).card);
  EXPECT_NE(queues[2].at(0).card, queues[2].at(1).card);
}

TEST(DeviceQueues, AmdsOwnAddressPairsItsCardsWithAnotherDrivers) {
  const auto at = [](const char* query, std::uint64_t domain, std::uint64_t bus) {
    Properties device = card(kGpu, kGiB);
    device.set(query, std::vector<std::uint64_t>{domain, bus, 0, 0});
    return device;
  };
  const char* amd = "CL_DEVICE_TOPOLOGY_AMD";
  const char* standard = "CL_DEVICE_PCI_BUS_INFO_KHR";
  EXPECT_TRUE(may_be_same_card(at(amd, 0, 2), at(standard, 1, 2)));
  EXPECT_FALSE(may_be_same_card(at(amd, 0, 3), at(standard, 0, 2)));
  EXPECT_FALSE(may_be_same_card(at(amd, 0, 3), at(amd, 0, 2)));
  EXPECT_FALSE(may_be_same_card(at(standard, 0, 2), at(standard, 1, 2)));
}

TEST(WordCheck, SamplesBothEndsAndBothSidesOfEveryPowerOfTwo) {
  const Properties device;
  const std::uint64_t words = 9'000'000'001;
  const std::vector<Span> spans = WordCheck({device, 0, 7}, words).contents();
  const auto covers = [&](std::uint64_t word) {
    return std::any_of(spans.begin(), spans.end(),
                       [&](const Span& span) { return word - span.offset < span.count; });
  };
  for (std::uint64_t power = 1; power < words; power *= 2)
    EXPECT_TRUE(covers(power - 1) && covers(power)) << power;
  EXPECT_TRUE(covers(words - 1));
  EXPECT_FALSE(covers(words));
  EXPECT_NE(pattern(7, 5), pattern(7, 5 + 4 * kGiB));
}

}  // namespace
}  // namespace clprobe
