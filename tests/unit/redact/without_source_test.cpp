#include <gmock/gmock.h>

#include "redact/redact.h"

namespace clprobe {
namespace {

std::string kept_of(const std::string& log) {
  Report report;
  report.kernel = KernelCheck{.options = "-DKEY=1234abcd", .devices = {{.log = log}}};
  return without_source(report).kernel->devices.at(0).log;
}

TEST(WithoutSource, OnlyMessagesStayInALog) {
  const std::string message = "k.cl:1:2: error: expected ';'\n";
  const std::string rest = "(--source keeps the whole log)";
  EXPECT_EQ(kept_of(message + "error: goto secret;\n ^~~\n  secret\n"), message + rest);
  EXPECT_EQ(kept_of(message + "    1 | error: secret\n      | ^\n"), message + rest);
  EXPECT_EQ(kept_of("0.\tProgram arguments: clang -DKEY=1234abcd -Werror  k.cl\n"), rest);
  EXPECT_EQ(kept_of("ptxas error   : 1234abcd is too large"), "ptxas error   : ... is too large");
}

TEST(WithoutSource, NamesGoFromAMessage) {
  const std::pair<const char*, const char*> messages[] = {
      {"use of 'ab'; did you mean 'pasted_2'?", "use of '...'; did you mean '...'?"},
      {"can't pass 'struct ab *' as '__global float4'",
       "can't pass 'struct ... *' as '__global float4'"},
      {"Cannot find symbol secret in blur", "Cannot find symbol ... in blur"},
      {"type 'double' requires cl_khr_fp64", "type 'double' requires cl_khr_fp64"}};
  for (const auto& [said, kept] : messages) {
    Report report;
    report.kernel = KernelCheck{.diagnostics = {{.message = said}},
                                .files = {"blur.cl"},
                                .code = "blur secret cl_khr_fp64"};
    EXPECT_EQ(without_source(report).kernel->diagnostics.at(0).message, kept);
  }
}

}  // namespace
}  // namespace clprobe
