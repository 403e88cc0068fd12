#include "cases/results.h"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "cases/batches.h"

namespace clprobe {
namespace {

FeatureProbe probe_of_rows(const std::string& id, const std::string& more = "") {
  return read_probes("own.cl",
                     "// probe: " + id +
                         "\n// row: a; int x = 1; x; int 1\n// row: b; int x = 2; x; int 2\n" +
                         more,
                     false)
      .at(0);
}

TEST(CaseResults, ExpectedAndSeenComeFromTheMismatchWhateverItsWords) {
  const Failure failure{.kind = FailureKind::wrong_data,
                        .mismatches = {{"text", "", "\"a, got b\"", "\"expected c\""}}};
  const FeatureResult result =
      feature_result(probe_of_rows("p"), {}, {}, {{"p/a", {}}, {"p/b", {{.failure = failure}}}});
  EXPECT_EQ(result.result, Support::broken);
  EXPECT_EQ(result.cases.at(0).result, Support::works);
  EXPECT_EQ(result.cases.at(1).expected, "\"a, got b\"");
  EXPECT_EQ(result.cases.at(1).seen, "\"expected c\"");
}

TEST(CaseResults, AFailureThatStoppedTheCardDecidesNothing) {
  const Outcome crash{.failure = Failure{.kind = FailureKind::crash}, .stopped_card = true};
  const Outcome never_run = Outcome::not_decided("stopped", Stop::card_fault);
  const FeatureResult result =
      feature_result(probe_of_rows("p"), {}, {}, {{"p/a", {crash}}, {"p/b", {never_run}}});
  EXPECT_EQ(result.result, Support::inconclusive);
  EXPECT_EQ(result.cases.at(0).result, Support::inconclusive);
  EXPECT_EQ(result.cases.at(1).result, Support::not_run);
}

TEST(CaseResults, AnOptionalCaseThatFailsIsRejected) {
  const Outcome refused{.failure = Failure{.call = "clBuildProgram", .code = -11}};
  const FeatureResult result = feature_result(probe_of_rows("p", "// optional: yes\n"), {}, {},
                                              {{"p/a", {}}, {"p/b", {refused}}});
  EXPECT_EQ(result.result, Support::rejected);
}

TEST(Batches, UsersProbesAndOtherOptionsShareNoProgram) {
  const FeatureProbe first = probe_of_rows("p");
  const FeatureProbe second = probe_of_rows("q", "// options: -cl-mad-enable\n");
  const std::vector<const Case*> cases{&first.cases.at(0), &first.cases.at(1), &second.cases.at(0),
                                       &second.cases.at(1)};
  EXPECT_THAT(plan_batches(cases, {}),
              testing::ElementsAre(Batch{cases[0], cases[1]}, Batch{cases[2]}, Batch{cases[3]}));
}

TEST(Batches, RowsShareAKernelAndAreChosenByItsFirstArgument) {
  const FeatureProbe probe = probe_of_rows("p");
  const std::vector<Trial> trials =
      batch_trials({&probe.cases.at(0), &probe.cases.at(1)}, {}, {}, Rows::in_one_kernel);
  EXPECT_EQ(trials.at(0).program, trials.at(1).program);
  const auto& launch = std::get<Launch>(trials.at(1).steps.at(0));
  EXPECT_EQ(launch.kernel, "rows");
  EXPECT_EQ(launch.arguments.at(0).value.word(0), 1U);
}

}  // namespace
}  // namespace clprobe
