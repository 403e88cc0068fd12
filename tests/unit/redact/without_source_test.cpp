#include "redact/without_source.h"

#include <gmock/gmock.h>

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

}  // namespace
}  // namespace clprobe
