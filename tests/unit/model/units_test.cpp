#include "model/units.h"

#include <gtest/gtest.h>

namespace clprobe {
namespace {

TEST(ParseSize, ReadsWhatPeopleType) {
  for (const char* text : {"65536", "64k", "64 KB", "64KiB", " 64 kib ", "65,536", "0x10000"}) {
    EXPECT_EQ(parse_size(text), 65536U) << text;
  }
  EXPECT_EQ(parse_size("1.5GiB"), 3 * kGiB / 2);
  EXPECT_EQ(parse_size(".5M"), 512 * kKiB);
}

TEST(ParseSize, RefusesWhatItWouldHaveToGuess) {
  for (const char* text : {"", "k", "-1", "1,5G", "1.5", "64 kilos", "1.2.3M", "99999999999 T"}) {
    EXPECT_EQ(parse_size(text), std::nullopt) << text;
  }
}

TEST(Quantity, NeverRounds) {
  EXPECT_EQ(quantity(49152, "bytes"), "48 KiB");
  EXPECT_EQ(quantity(49148, "bytes"), "49,148 bytes");
  EXPECT_EQ(quantity(1536 * kMiB, "bytes"), "1,536 MiB");
  EXPECT_EQ(quantity(1, "work-items"), "1 work-item");
  EXPECT_EQ(quantity(1, "ns"), "1 ns");
  EXPECT_EQ(scaled_bytes(37527470080), "34.95 GiB");
}

}  // namespace
}  // namespace clprobe
