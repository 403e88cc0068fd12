#include "gate/policy.h"

#include <gmock/gmock.h>

#include "clprobe/errors.h"
#include "gate/gate.h"
#include "unit/compare/reports.h"

namespace clprobe::gate_test {
namespace {

std::string complaint_about(const std::string& policy) {
  try {
    parse_policy(policy, "p.toml");
  } catch (const UserError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ParsePolicy, ReadsSizesAsPeopleTypeThem) {
  for (const std::string size :
       {"65536", "65_536", "0x10000", "'64k'", "\"64 KB\"", "'0.0625MiB'"}) {
    const Policy policy = parse_policy("[[require]]\nlimits.constant-buffer = " + size, "p.toml");
    EXPECT_EQ(policy.requirements.at(0).limits.at("constant-buffer"), 65536U) << size;
  }
}

TEST(ParsePolicy, ReadsVersionsWithOrWithoutQuotes) {
  for (const std::string version : {"'3.0'", "3.0", "3", "'OpenCL 3.0'"}) {
    EXPECT_EQ(parse_policy("[require]\nopencl = " + version, "p.toml").requirements.at(0).opencl,
              (Version{3, 0}))
        << version;
  }
}

TEST(ParsePolicy, ReadsWhatWasCopiedFromAWebPage) {
  const Policy policy =
      parse_policy("```toml\n[[require]]\nlimits.allocation\u00a0= '1\u00a0KiB'\n```", "p.toml");
  EXPECT_EQ(policy.requirements.at(0).limits.at("allocation"), 1024U);
}

TEST(ParsePolicy, NamesTheLineAndTheFixOfEachMistake) {
  const std::pair<const char*, const char*> cases[] = {
      {" \n", "p.toml: the policy is empty"},
      {"[!require]", "line 1: not valid TOML"},
      {"na\u00efve = 1", "line 1: not valid TOML"},
      {"\n[[requires]]",
       "line 2: 'requires' is not a section of a policy; the nearest is 'require'"},
      {"[[require]]", "line 1: this [[require]] asks for nothing"},
      {"[[require]]\nlimit = {}",
       "line 2: 'limit' is not a key of [[require]]; the nearest is 'limits'"},
      {"[[require]]\nlimits.constant_buffer = 1", "the nearest is 'constant-buffer'"},
      {"[[require]]\nlimits = 4", "line 2: limits must be a table"},
      {"[[require]]\nlimits.allocation = -1", "line 2: allocation needs a size above 0"},
      {"[[require]]\nlimits.allocation = 0", "allocation needs a size above 0"},
      {"[[require]]\nlimits.allocation = 4.096", "allocation needs a size"},
      {"[[require]]\nlimits.allocation = '1,5 GB'", "allocation needs a size"},
      {"[[require]]\nlimits.allocation = 64k",
       "limits.allocation = 64k\nText, and sizes with a unit"},
      {"[[require]]\nlimits.work-group = '1 KiB'", "work-group needs a number of work-items"},
      {"[[require]]\nfeatures = [\n'work-group']", "line 3: 'work-group' belongs under limits"},
      {"[[require]]\nfeatures = ['cl_khr_fp16']", "'cl_khr_fp16' belongs under extensions"},
      {"[[require]]\nfeatures = ['fp64/none-such']", "'fp64/none-such' is not a case"},
      {"[[require]]\nreported_at_most.private-memory = 4", "no query reports private-memory"},
      {"[[waive]]\nfinding = 'fp64'\nreason = 'r'", "line 2: 'fp64' belongs under subject"},
      {"[[require]]\nopencl = '1.2+'", "opencl needs a version"},
      {"[[require]]\ndevice = ''", "line 2: device is empty"},
      {"[severity]\nhuge-constant-bufer = 'error'", "the nearest is 'huge-constant-buffer'"},
      {"[severity]\nlimit-fails = 'warn'",
       "line 2: 'warn' is not a severity; the nearest is 'warning'"},
      {"[[waive]]\nreason = 'r'", "line 1: this [[waive]] needs a finding"},
      {"[[waive]]\nfinding = 'limit-fails'", "line 1: this [[waive]] needs a reason"},
      {"[[waive]]\nfinding = 'limit-fail'\nreason = 'r'",
       "line 2: 'limit-fail' is not a finding's id"},
      {"[[waive]]\nfinding = 'limit-fails'\nreason = 'r'\nuntil = '01/02/2027'",
       "line 4: until needs a date"},
      {"[[waive]]\nfinding = 'limit-fails'\nreason = 'r'\nuntil = '2027-02-30'",
       "until needs a date"},
  };
  for (const auto& [policy, complaint] : cases) {
    EXPECT_THAT(complaint_about(policy), testing::HasSubstr(complaint)) << policy;
  }
}

TEST(Waiver, HoldsThroughItsLastDay) {
  using namespace std::chrono_literals;
  Report report = report_of({{"A", "x"}});
  report.devices()[0]->findings.push_back({"limit-fails", "allocation", Severity::error});
  GateTerms terms{
      parse_policy("[[waive]]\nfinding = 'limit-fails'\nreason = 'r'\nuntil = 2027-06-30", "p")};
  terms.today = 2027y / 6 / 30;
  EXPECT_EQ(judge_gate(report, terms).verdict, GateVerdict::passed);
  terms.today = 2027y / 7 / 1;
  EXPECT_EQ(judge_gate(report, terms).verdict, GateVerdict::failed);
}

}  // namespace
}  // namespace clprobe::gate_test
