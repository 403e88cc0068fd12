#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "cases/c_text.h"
#include "cases/case.h"
#include "cases/case_trial.h"
#include "cases/conditions.h"
#include "cases/sections.h"
#include "cases/typos.h"
#include "clprobe/embedded.h"
#include "clprobe/errors.h"

namespace clprobe {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

const std::string kFirstRow = "// probe: p\n// row: a; int a = 1; a; int 1\n";
const std::string kOneKernel = "__kernel void k(__global int *out) { *out = 1; }\n";

std::vector<Case> cases_in(const std::string& text) {
  return read_probes("own.cl", text, false).at(0).cases;
}

std::string complaint_about(const std::string& text) {
  try {
    read_probes("own.cl", text, false);
  } catch (const UserError& error) {
    return error.what();
  }
  return "";
}

TEST(CaseFile, ACaseInheritsItsProbesHeaderAndCode) {
  const std::vector<Case> cases = cases_in(
      "// probe: p\n// impact: edge\n// out: int 1\n#define ONE 1\n"
      "// case: a\n" +
      kOneKernel + "// case: b\n// impact: common\n// out: int 2\n" + kOneKernel);
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[0].info.id, "p/a");
  EXPECT_EQ(cases[0].info.impact, Impact::edge);
  EXPECT_EQ(cases[0].arguments.at(0).text, "int 1");
  EXPECT_EQ(cases[1].info.impact, Impact::common);
  EXPECT_EQ(cases[1].arguments.at(0).text, "int 2");
  EXPECT_EQ(cases[1].shared_source, "#define ONE 1\n");
}

TEST(CaseFile, ALoopMakesACaseForEachValue) {
  const std::vector<Case> cases =
      cases_in("// probe: p\n// row: $T; $T a = $N; a; $T $N\n// for: T N = int 4 | char 16\n");
  ASSERT_EQ(cases.size(), 2U);
  EXPECT_EQ(cases[1].info.id, "p/char");
  EXPECT_EQ(cases[1].arguments.back().text, "char 16");
}

TEST(CaseFile, LiteralsAndCommentsHideNoKernel) {
  for (const char* code : {"int q(void) { return '\"'; }\n", "int q(void) { return '('; }\n",
                           "__constant char s[] = \"\\\" /*\";\n", "/* it's \" */\n"}) {
    const Case each =
        cases_in("// probe: p\n// case: a\n// out: int 1\n" + (code + kOneKernel)).at(0);
    EXPECT_EQ(each.kernel, "k") << code;
    EXPECT_THAT(each.parameters, ElementsAre("out")) << code;
  }
}

TEST(CaseFile, AMistypedLineIsRefusedWithItsNumber) {
  for (const char* line : {"/// row: b; int a = 1; a; int 2",
                           "// row b; int a = 1; a; int 2",
                           "//! row: b; int a = 1; a; int 2",
                           "/ row: b; int a = 1; a; int 2",
                           "row: b; int a = 1; a; int 2",
                           "/* row: b; int a = 1; a; int 2 */",
                           "// rwo: b; int a = 1; a; int 2",
                           "// b; int a = 1; a; int 2",
                           "// row; b; int a = 1; a; int 2",
                           "  // row: b; int a = 1; a; int 2",
                           "/// row: b; a; int 2",
                           "/// case: b",
                           "// case b",
                           "// cse: b\n// out: int 1",
                           "/// probe: q",
                           "// needs cl_khr_fp64",
                           "// neds: cl_khr_fp64",
                           "/// out: int 1",
                           "# global: 64",
                           "// options -cl-mad-enable",
                           "/// impact: edge"}) {
    EXPECT_THAT(complaint_about(kFirstRow + "\n" + line + "\n"),
                StartsWith("own.cl:4: this looks like a header line"))
        << line;
  }
}

TEST(CaseFile, ProseAndLinesThatAreCommentedOutAreLeftAlone) {
  for (const char* line : {"// // row: b; int a = 1; a; int 2", "//// case: b",
                           "// A row; a column; and more; of them", "// Case 1", "// Case two",
                           "// in case of doubt, ask", "/// out: the result", "/// note: slow",
                           "// base: ten", "// needs more work", "// int a = 1; int b; a++; int c",
                           "// global memory is slow", "// ------", "//"}) {
    EXPECT_EQ(complaint_about(kFirstRow + "\n" + line + "\n"), "") << line;
  }
  EXPECT_EQ(complaint_about("// probe: p\n// case: a\n// out: int 1\n"
                            "__kernel void k(__global int *out) {\n  // case: negative\n}\n"),
            "");
}

TEST(CaseFile, ATermThatNoDeviceCanMeetIsRefused) {
  const auto with = [](const std::string& term) {
    return complaint_about(kFirstRow + "// needs: " + term + "\n");
  };
  EXPECT_THAT(with("cl_khr_fp46"), HasSubstr("own.cl:3: 'cl_khr_fp46' is no known name"));
  for (const char* term : {"cl_hkr_fp64", "cl_khr_FP64", "cpu and cl_khr_sub_groups",
                           "__opencl_c_image", "CL2.1", "CL_DEVICE_NAME"})
    EXPECT_THAT(with(term), StartsWith("own.cl:3: ")) << term;
  for (const char* term : {"cl_khr_fp16", "cl_amd_fp64", "cl_intel_subgroups", "cl_acme_rockets",
                           "CL3.0", "CL_DEVICE_SINGLE_FP_CONFIG & CL_FP_FMA"})
    EXPECT_EQ(with(term), "") << term;
}

TEST(CaseFile, TheBuiltInFilesHaveNoTypos) {
  int conditions = 0;
  for (const std::string& path : embedded_paths()) {
    if (!path.starts_with("probes/features/") && !path.starts_with("probes/compiler/")) continue;
    for (const FileSection& section : sections_of(path, embedded_file(path), false)) {
      for (const HeaderLine& line : section.header) {
        if (line.key != "needs") continue;
        refuse_impossible_terms(line);
        ++conditions;
      }
    }
  }
  EXPECT_GT(conditions, 100);
}

TEST(CaseTrial, AUsersRowIsNotNamedByItsExpression) {
  const Case row = cases_in("// probe: p\n// row: r; uint a = 5; a * 0x5EC2E7; uint 1\n").at(0);
  const Span expected = case_trial(row, {}, 1).memory.back().expected.at(0);
  EXPECT_EQ(expected.label, "result");
  EXPECT_THAT(expected.words, ElementsAre(1U));
}

TEST(Conditions, AndBindsMoreTightlyThanOr) {
  Properties device;
  device.set("CL_DEVICE_EXTENSIONS", std::string("cl_khr_fp64"));
  device.set("CL_DEVICE_ADDRESS_BITS", std::uint64_t{64});
  EXPECT_TRUE(holds({.text = "cl_khr_fp64 or cl_khr_fp16 and cl_khr_icd"}, device));
  EXPECT_FALSE(
      holds({.text = "cl_khr_fp16 or cl_khr_fp64 and not CL_DEVICE_ADDRESS_BITS > 32"}, device));
  EXPECT_EQ(filled_in({.text = "uint {CL_DEVICE_ADDRESS_BITS} {cl_khr_fp16}"}, device),
            "uint 64 0");
}

TEST(CText, CodeGetsOnlyTheDefinitionsThatItUses) {
  const std::string needed =
      definitions_for("int n = twice(2); /* unused */",
                      "#define TWO 2\n\nstatic int unused(void) { return 0; }\n\n"
                      "static int twice(int x) { return TWO * x; }\n");
  EXPECT_THAT(needed, StartsWith("#define TWO 2\n"));
  EXPECT_THAT(needed, HasSubstr("static int twice"));
  EXPECT_THAT(needed, testing::Not(HasSubstr("unused")));
}

}  // namespace
}  // namespace clprobe
