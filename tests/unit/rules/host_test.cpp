#include <gmock/gmock.h>

#include "rules/rules.h"
#include "unit/rules/sample_report.h"

namespace clprobe::samples {
namespace {

using Lines = std::vector<std::string>;

Report with_empty_platform(const char* name, Report report = {}) {
  report.platforms.push_back({.name = name});
  return report;
}

TEST(HostRules, AMissingInstallationIsNamed) {
  Report report;
  EXPECT_EQ(findings_of(report), Lines{"no-icd-files drivers warning"});
  report.drivers.push_back({.library = "libx.so"});
  EXPECT_EQ(findings_of(report), Lines{"no-platforms libx.so warning"});
  report.drivers[0].status = DriverStatus::load_failed;
  EXPECT_EQ(findings_of(report), Lines{"driver-load-failed libx.so warning"});
  EXPECT_EQ(findings_of({.host = {.loader_error = "not found"}}),
            Lines{"no-loader loader warning"});
  EXPECT_EQ(findings_of({.source = Source::imported}), Lines{"no-platforms platforms warning"});
}

TEST(HostRules, WindowsIsNotToldOfIcdFiles) {
  Report report{.host = {.os = "Windows 10.0.22631"}};
  apply_rules(report);
  EXPECT_THAT(report.findings.at(0).message, testing::HasSubstr("registry"));
  EXPECT_THAT(report.findings.at(0).advice, testing::Not(testing::HasSubstr(".icd")));
}

TEST(HostRules, AReportThatEndsEarlyGetsNoDiagnosis) {
  EXPECT_EQ(findings_of({.complete = false}), Lines{});
  EXPECT_EQ(findings_of(with_empty_platform("rusticl", {.complete = false})), Lines{});
}

TEST(HostRules, AnEmptyPlatformMattersOnlyWhenThereIsNoDevice) {
  EXPECT_EQ(findings_of(with_empty_platform("X")), Lines{"empty-platform X warning"});
  EXPECT_EQ(findings_of(with_empty_platform("X", report_of("1.2"))), Lines{});
  EXPECT_EQ(findings_of(with_empty_platform("Clover")),
            Lines{"platform-needs-variable Clover warning"});
  EXPECT_EQ(findings_of(with_empty_platform("Clover", report_of("1.2"))), Lines{});
  EXPECT_EQ(findings_of(with_empty_platform("rusticl", report_of("1.2"))),
            Lines{"platform-needs-variable rusticl note"});
}

TEST(HostRules, APlatformThatTheSelectionEmptiedIsNotJudged) {
  Report report = with_empty_platform("rusticl", report_of("1.2"));
  report.platforms[1].properties.set("CL_PLATFORM_PROFILE", std::string("neither"));
  report.unselected.push_back({.id = "1:0"});
  EXPECT_EQ(findings_of(report), Lines{});
}

TEST(HostRules, ADeniedNodeNamesTheGroupToJoin) {
  Report report = with_empty_platform("X");
  report.host.device_nodes = {{"/dev/kfd", true}, {"/dev/dri/renderD128", false, "render"}};
  EXPECT_EQ(findings_of(report),
            (Lines{"empty-platform X warning", "device-node-denied /dev/dri/renderD128 warning"}));
  apply_rules(report);
  EXPECT_THAT(report.findings.back().advice, testing::HasSubstr("usermod -aG render"));

  report.platforms = report_of("1.2").platforms;
  EXPECT_EQ(findings_of(report), Lines{"device-node-denied /dev/dri/renderD128 note"});
}

TEST(HostRules, VariablesAreToldByTheirEffect) {
  Report report = report_of("1.2");
  report.host.variables = {{"CUDA_VISIBLE_DEVICES", ""}, {"POCL_CACHE_DIR", "/tmp"}};
  EXPECT_EQ(findings_of(report), Lines{});
  report.platforms[0].devices.clear();
  EXPECT_EQ(findings_of(report), (Lines{"empty-platform P warning",
                                        "variable-hides-devices CUDA_VISIBLE_DEVICES warning"}));

  report = report_of("1.2");
  report.host.variables = {{"GPU_MAX_ALLOC_PERCENT", "100"}, {"NEO_OverrideSlmSize", "1"}};
  EXPECT_EQ(findings_of(report), (Lines{"obsolete-variable GPU_MAX_ALLOC_PERCENT note",
                                        "variable-alters-report NEO_OverrideSlmSize note"}));
}

}  // namespace
}  // namespace clprobe::samples
