#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "cases/case.h"

namespace clprobe {
namespace {

std::uint32_t revision_of_case(const std::string& text) {
  const std::string file = "// probe: mine\n// case: one\n" + text;
  return read_probes("mine.cl", file, false).at(0).cases.at(0).revision();
}

constexpr const char* kHeader = "// out: int 1 2\n";

TEST(Revision, CommentsAndLayoutDoNotChangeIt) {
  EXPECT_EQ(revision_of_case("// out: int 1 2\n"
                             "#define STEP 1\n"
                             "__kernel void k(__global int*o){o[0]=STEP;}\n"),
            revision_of_case("// title: new words\n"
                             "// out: int  1\t2\n"
                             "#  define STEP \\\n  1 /* one */\n\n"
                             "__kernel void k(__global int *o) {\n"
                             "  o[0] = STEP;  // the first\n"
                             "}\n"));
}

TEST(Revision, ATokenAStringAValueOrTheEndOfADirectiveDoes) {
  const auto with = [](const std::string& body, const std::string& header = kHeader) {
    return revision_of_case(header + "__kernel void k(__global int *o) {\n" + body + "\n}\n");
  };
  EXPECT_NE(with("o[0] = 1;"), with("o[0] = 2;"));
  EXPECT_NE(with("printf(\"a b\");"), with("printf(\"a  b\");"));
  EXPECT_NE(with("#define A\no[0] = 1;"), with("#define A o[0] = 1;"));
  EXPECT_NE(with("o[0] = 1;"), with("o[0] = 1;", "// out: int 1 3\n"));
}

}  // namespace
}  // namespace clprobe
