#include "audit/search.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <utility>

#include "model/units.h"

namespace clprobe {
namespace {

// A device on which sizes up to `threshold` work.
struct FakeLimit {
  SearchTerms terms{{.control = 64, .step = 4, .bytes_each = 1}, 64 * kKiB};
  std::uint64_t threshold = kNoLimit;
  std::function<void(std::uint64_t, Outcome&)> tamper;
  std::vector<std::uint64_t> tried;

  LimitResult search() {
    LimitResult result{.unit = "bytes"};
    const auto attempt = [&](std::uint64_t size) {
      tried.push_back(size);
      Outcome outcome;
      if (size > threshold) outcome.failure = Failure{.call = "clFinish", .code = -5};
      if (tamper) tamper(size, outcome);
      return outcome;
    };
    search_limit(terms, attempt, result);
    return result;
  }

  std::uint64_t largest() const { return *std::max_element(tried.begin(), tried.end()); }
};

TEST(Search, FindsRandomThresholdsExactlyAndNeverPassesTheFigure) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000; ++round) {
    FakeLimit limit;
    const std::uint64_t figure = 128 + random() % (std::uint64_t{1} << (8 + random() % 32));
    limit.terms.reported = figure;
    limit.terms.cautious = round % 2 == 0;
    limit.terms.plan.build_each_size = round % 3 == 0;
    limit.threshold = 64 + random() % (figure - 64);
    limit.tamper = [](std::uint64_t /*size*/, Outcome& outcome) {
      if (outcome.failure) outcome.failure->code = -61;  // a lack of memory is found only to 1%
    };
    const LimitResult result = limit.search();
    SCOPED_TRACE(testing::Message() << limit.threshold << " of " << figure);
    ASSERT_EQ(result.verdict, Verdict::below);
    ASSERT_EQ(result.works, limit.threshold / 4 * 4);
    ASSERT_EQ(result.failure->size, std::min(figure, *result.works + 4));
    ASSERT_TRUE(result.exact);
    ASSERT_LE(limit.largest(), figure);
    ASSERT_LE(limit.tried.size(), 52U);
  }
}

TEST(Search, FindsRandomCeilingsBeyondTheFigure) {
  std::mt19937_64 random(2);
  for (int round = 0; round < 500; ++round) {
    FakeLimit limit;
    limit.terms.beyond = true;
    limit.terms.memory_budget = kGiB;
    limit.threshold = 64 * kKiB + 4 + random() % (100 * kMiB);
    const LimitResult result = limit.search();
    ASSERT_EQ(result.verdict, Verdict::above);
    ASSERT_EQ(result.works, limit.threshold / 4 * 4);
    ASSERT_TRUE(result.exact);
  }
}

TEST(Search, RandomFailuresAlmostNeverAccuseAHealthyDriver) {
  std::mt19937_64 random(3);
  int accused = 0;
  int undecided = 0;
  for (int round = 0; round < 2000; ++round) {
    FakeLimit limit;
    limit.tamper = [&](std::uint64_t /*size*/, Outcome& outcome) {
      if (random() % 50 == 0) outcome.failure = Failure{.kind = FailureKind::crash};
    };
    const Verdict verdict = limit.search().verdict;
    accused += verdict == Verdict::below || verdict == Verdict::broken ? 1 : 0;
    undecided += verdict == Verdict::inconclusive ? 1 : 0;
  }
  EXPECT_LE(accused, 2);
  EXPECT_GT(undecided, 100);
}

TEST(Search, OneOddResultNeverMovesABoundary) {
  for (std::size_t odd = 1; odd <= 30; ++odd) {
    FakeLimit limit{.threshold = 10'000};
    limit.tamper = [&](std::uint64_t /*size*/, Outcome& outcome) {
      if (limit.tried.size() == odd) outcome.failure = Failure{};
    };
    const LimitResult result = limit.search();
    EXPECT_TRUE(result.verdict == Verdict::inconclusive || result.works == 10'000U) << odd;
  }
}

TEST(Search, AShortfallOfOneWordTakesFewTrials) {
  FakeLimit limit{.threshold = 64 * kKiB - 4};
  limit.terms.plan.build_each_size = true;
  EXPECT_EQ(limit.search().works, 65'532U);
  EXPECT_EQ(limit.tried, (std::vector<std::uint64_t>{64, 65'536, 65'536, 65'532, 65'532, 65'536}));
}

TEST(Search, AFailingControlIsBrokenAndNothingLargerIsTried) {
  FakeLimit limit{.threshold = 0};
  const LimitResult result = limit.search();
  EXPECT_EQ(result.verdict, Verdict::broken);
  EXPECT_EQ(result.works, std::nullopt);
  EXPECT_EQ(limit.largest(), 64U);
}

TEST(Search, AFigureThatIsNoWholeStepIsTriedAsItIs) {
  FakeLimit limit;
  limit.terms.reported = 2 * kGiB - 1;
  const LimitResult result = limit.search();
  EXPECT_EQ(result.verdict, Verdict::verified);
  EXPECT_EQ(result.works, 2 * kGiB - 1);
}

TEST(Search, ABudgetMakesItPartial) {
  FakeLimit limit;
  limit.terms.reported = kNoLimit - 1;
  limit.terms.memory_budget = kMiB + 3;
  const LimitResult result = limit.search();
  EXPECT_EQ(result.verdict, Verdict::partial);
  EXPECT_EQ(result.stopped_by, Stop::memory_budget);
  EXPECT_EQ(limit.largest(), kMiB);
  EXPECT_FALSE(result.exact);
}

TEST(Search, StopsAtOnePercentWhereThatIsEnough) {
  FakeLimit limit{.threshold = 3'000'000'000};
  limit.terms.reported = 8 * kGiB;
  limit.terms.plan.percent = 1;
  const LimitResult result = limit.search();
  EXPECT_GE(result.works, 2'970'000'000U);
  EXPECT_LE(result.failure->size, 3'030'000'000U);
  EXPECT_LT(limit.tried.size(), 20U);
}

TEST(Search, RunningOutOfTimeLeavesAConfirmedBracket) {
  FakeLimit limit{.threshold = 40'000};
  limit.tamper = [&](std::uint64_t /*size*/, Outcome& outcome) {
    if (limit.tried.size() > 9) outcome = {.undecided = Undecided{"out of time", Stop::time}};
  };
  const LimitResult result = limit.search();
  EXPECT_EQ(result.verdict, Verdict::below);
  EXPECT_FALSE(result.exact);
  EXPECT_LE(result.works, 40'000U);
  EXPECT_EQ(std::count(limit.tried.begin(), limit.tried.end(), result.failure->size), 2);
}

// Group sizes up to 256, of which 7 is refused.
FakeLimit groups_with_a_hole(std::function<std::optional<Failure>(std::uint64_t)> otherwise) {
  FakeLimit limit{.terms = {.plan = {}, .reported = 256, .between = {7, 32, 65, 128}}};
  limit.tamper = [otherwise = std::move(otherwise)](std::uint64_t size, Outcome& outcome) {
    outcome.failure = size == 7 ? Failure{.code = -54} : otherwise(size);
  };
  return limit;
}

std::vector<std::uint64_t> failing_above(const LimitResult& result) {
  std::vector<std::uint64_t> sizes;
  for (const SizeResult& each : result.above_failure) {
    if (each.failure) sizes.push_back(each.size);
  }
  return sizes;
}

TEST(Search, FindsACrashAboveAHole) {
  const LimitResult result =
      groups_with_a_hole([](std::uint64_t size) {
        return size == 128 ? std::optional(Failure{.kind = FailureKind::crash}) : std::nullopt;
      }).search();
  EXPECT_EQ(result.works, 6U);
  EXPECT_EQ(result.failure->size, 7U);
  EXPECT_EQ(result.above_failure.size(), 4U);
  EXPECT_EQ(failing_above(result), std::vector<std::uint64_t>{128});
  EXPECT_EQ(result.worst_failure->size, 128U);
}

TEST(Search, RecordsNoFailureAboveAHoleThatDidNotRepeat) {
  bool has_struck = false;
  const LimitResult result =
      groups_with_a_hole([&](std::uint64_t size) {
        const bool strikes = size == 128 && !std::exchange(has_struck, true);
        return strikes ? std::optional(Failure{.kind = FailureKind::crash}) : std::nullopt;
      }).search();
  EXPECT_TRUE(has_struck);
  EXPECT_EQ(result.verdict, Verdict::below);
  EXPECT_EQ(failing_above(result), std::vector<std::uint64_t>{});
  EXPECT_EQ(result.worst_failure, std::nullopt);
}

TEST(Search, StopsLookingAfterTwoCrashesInARow) {
  FakeLimit limit = groups_with_a_hole([](std::uint64_t size) {
    return size > 7 ? std::optional(Failure{.kind = FailureKind::crash}) : std::nullopt;
  });
  EXPECT_EQ(failing_above(limit.search()), (std::vector<std::uint64_t>{32, 65}));
  EXPECT_EQ(limit.largest(), 65U);
}

TEST(Search, OurOwnTroubleIsNoAccusation) {
  FakeLimit limit;
  limit.tamper = [](std::uint64_t size, Outcome& outcome) {
    if (size > 5000) outcome.undecided = Undecided{"killed", Stop::machine};
  };
  const LimitResult result = limit.search();
  EXPECT_EQ(result.verdict, Verdict::inconclusive);
  EXPECT_EQ(result.failure, std::nullopt);
}

TEST(Search, TheKernelsOwnOverheadLowersThePromise) {
  FakeLimit limit{.threshold = 49'148};
  limit.terms.reported = 49'152;
  limit.terms.plan.kernel_promise = [](std::uint64_t size, const KernelFacts& kernel) {
    return 49'152 - (*kernel.local_bytes - size);
  };
  limit.tamper = [](std::uint64_t size, Outcome& outcome) {
    outcome.kernels = {{.local_bytes = size + 4}};
  };
  const LimitResult result = limit.search();
  EXPECT_EQ(result.promised, 49'148U);
  EXPECT_EQ(result.works, 49'148U);
}

TEST(Search, ALimitWithNoFigureIsMeasured) {
  FakeLimit limit{.threshold = 523'712};
  limit.terms.reported.reset();
  limit.terms.beyond = true;
  const LimitResult result = limit.search();
  EXPECT_EQ(result.verdict, Verdict::measured);
  EXPECT_EQ(result.works, 523'712U);
}

}  // namespace
}  // namespace clprobe
