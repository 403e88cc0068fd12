#include "fit/calibration.h"

#include <gtest/gtest.h>

#include "fit/usage.h"

namespace clprobe {
namespace {

// What a driver says of arrays of 2 KiB and 4 KiB, and of 4 KiB in a kernel without a barrier.
QueryTrust trust_in(std::uint64_t small, std::uint64_t large, std::uint64_t without_barrier) {
  return private_query_trust({{.name = "private_small", .private_bytes = small},
                              {.name = "private_large", .private_bytes = large},
                              {.name = "private_free", .private_bytes = without_barrier}});
}

Usage private_usage(const QueryTrust& trust, std::uint64_t reported,
                    std::optional<std::uint64_t> unoptimised = {}) {
  return own_usage({.private_query = trust}, {.private_bytes = reported}, unoptimised)
      .private_bytes;
}

TEST(Calibration, OverheadIsNotHeldAgainstAKernel) {
  const Usage usage = private_usage(trust_in(2176, 4224, 4224), 16512);
  EXPECT_EQ(usage.value, 16384U);
  EXPECT_FALSE(usage.estimate);
}

TEST(Calibration, AFixedMultipleGivesAnEstimate) {
  const Usage usage = private_usage(trust_in(4096, 8192, 8192), 200);
  EXPECT_EQ(usage.value, 100U);
  EXPECT_TRUE(usage.estimate);
}

TEST(Calibration, AFigureThatIsRightOnceByChanceIsUseless) {
  for (const QueryTrust& trust : {trust_in(2048, 2048, 2048), trust_in(4096, 4096, 4096),
                                  trust_in(2048, 4096, 0), private_query_trust({})}) {
    EXPECT_EQ(trust.trust, Trust::useless);
    EXPECT_EQ(private_usage(trust, 4096).value, std::nullopt);
  }
}

TEST(Calibration, AFigureThatVectorisingInflatesGivesWayToTheUnoptimisedOne) {
  const QueryTrust trust = trust_in(2048, 4096, 36864);
  ASSERT_EQ(trust.trust, Trust::inflated);
  EXPECT_EQ(private_usage(trust, 9000, 1000).value, 1000U);
  EXPECT_TRUE(private_usage(trust, 9000, 1000).estimate);
  EXPECT_FALSE(private_usage(trust, 900, 1000).estimate);
  EXPECT_EQ(private_usage(trust, 9000).value, std::nullopt);
}

}  // namespace
}  // namespace clprobe
