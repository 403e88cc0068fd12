#include "compare/changes.h"

#include <gtest/gtest.h>

#include "model/text.h"
#include "model/units.h"
#include "rules/rules.h"
#include "unit/compare/reports.h"

namespace clprobe::gate_test {
namespace {

struct LimitSketch {
  Verdict verdict;
  std::uint64_t reported;
  std::uint64_t works;
  std::uint64_t fails_at = 0;  // zero for no failure
  std::int32_t code = CL_INVALID_VALUE;
};

Report report_with_limit(const char* probe, const char* query, const LimitSketch& sketch) {
  Report report = report_of({{"A", "x"}});
  Device& device = *report.devices()[0];
  LimitResult limit{probe,           query,        "bytes",       sketch.reported,
                    sketch.reported, sketch.works, sketch.verdict};
  limit.exact = sketch.verdict == Verdict::verified || sketch.fails_at == sketch.works + 4;
  if (sketch.fails_at != 0) limit.failure = Failure{.size = sketch.fails_at, .code = sketch.code};
  device.properties.set(query, sketch.reported);
  device.limits.push_back(limit);
  device.findings = judge_probes(device);
  return report;
}

// The kind of each change and of its fact, findings apart.
std::string size_changes(const Report& before, const Report& after) {
  FactStore store;
  const auto facts = [&](const Report& report) {
    return store.facts_of(report.platforms[0], report.platforms[0].devices[0]);
  };
  std::vector<std::string> words;
  for (const Change& change : compare_facts(facts(before), facts(after))) {
    if (change.fact_kind == FactKind::finding) continue;
    words.push_back(std::string(name_of(change.kind)) + " " +
                    std::string(name_of(change.fact_kind)));
  }
  return join(words, ", ");
}

struct SizeCase {
  const char* what;
  LimitSketch before, after;
  const char* changes;
};

void expect_changes(const char* probe, const char* query, const std::vector<SizeCase>& cases) {
  for (const SizeCase& one : cases) {
    EXPECT_EQ(size_changes(report_with_limit(probe, query, one.before),
                           report_with_limit(probe, query, one.after)),
              one.changes)
        << one.what;
  }
}

TEST(CompareFacts, ComparesOnChipSizesExactlyAndOnlyWhereConclusive) {
  using enum Verdict;
  const LimitSketch holds{verified, 4096, 4096};
  expect_changes(
      "local-memory", "CL_DEVICE_LOCAL_MEM_SIZE",
      {
          {"four bytes less", holds, {below, 4096, 4092, 4096}, "loss size"},
          {"mended", {below, 4096, 4092, 4096}, holds, "gain size"},
          {"a lower figure that holds", holds, {verified, 2048, 2048}, "loss size, other figure"},
          {"a false figure was corrected", {below, 8192, 4096, 4100}, holds, "other figure"},
          {"brackets that overlap", {below, 4096, 2048, 4096}, {below, 4096, 1024, 3072}, ""},
          {"brackets that do not",
           {below, 4096, 2048, 4096},
           {below, 4096, 512, 1024},
           "loss size"},
          {"broken", holds, {broken, 4096, 0, 4}, "loss size"},
          {"--beyond on one side", {above, 4096, 65536, 65540}, holds, ""},
          {"a lower ceiling",
           {above, 4096, 65536, 65540},
           {above, 4096, 8192, 8196},
           "loss ceiling"},
          {"a budget", holds, {partial, 4096, 64}, "not-compared size"},
          {"two budgets", {partial, 4096, 1024}, {partial, 4096, 64}, ""},
          {"a lower figure behind a budget",
           {partial, 4096, 64},
           {partial, 2048, 64},
           "loss figure"},
          {"inconclusive", holds, {inconclusive, 4096, 64}, "not-compared size"},
      });
}

TEST(CompareFacts, LetsMemoryDriftByAnEighth) {
  using enum Verdict;
  const LimitSketch holds{verified, 8 * kGiB, 8 * kGiB};
  expect_changes("allocation", "CL_DEVICE_MAX_MEM_ALLOC_SIZE",
                 {
                     {"an eighth less", holds, {verified, 7 * kGiB, 7 * kGiB}, ""},
                     {"a byte less than that",
                      holds,
                      {verified, 7 * kGiB - 1, 7 * kGiB - 1},
                      "loss size, other figure"},
                     {"another program holds the memory",
                      holds,
                      {below, 8 * kGiB, 2 * kGiB, 3 * kGiB, CL_MEM_OBJECT_ALLOCATION_FAILURE},
                      "not-compared size"},
                 });
}

}  // namespace
}  // namespace clprobe::gate_test
