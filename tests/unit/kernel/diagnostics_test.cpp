#include "kernel/diagnostics.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

namespace clprobe {
namespace {

using testing::ElementsAre;

std::vector<std::string> places_in(const std::string& log) {
  const KernelSource source{.name = "C:/my dir/k.cl",
                            .lines = {"first", "#line 7 \"made.tmpl\""},
                            .program = {"first\n#line 7 \"made.tmpl\"\n"},
                            .folder = "/full/path/",
                            .folder_as_named = "path/"};
  std::vector<std::string> places;
  for (const Diagnostic& one : read_build_log(log, source)) {
    places.push_back(fmt::format("{}|{}|{}|{}|{}", name_of(one.severity), one.file, one.line,
                                 one.message, one.text));
  }
  return places;
}

TEST(BuildLog, EveryLayoutOfOneErrorReadsTheSame) {
  for (const char* log :
       {"C:/my dir/k.cl:1:2: error: bad: very [-Werror,-Wbad]\n  first\n  ^\n",
        "C:/my dir/k.cl:1:2: fatal error: bad: very\r\n", "error: C:/my dir/k.cl:1:2: bad: very",
        "error: C:/my dir/k.cl:1:2 <Spelling=/tmp/x.cl:9:9>: bad: very",
        "<kernel>:2:2: error: bad: very"}) {
    EXPECT_THAT(places_in(log), ElementsAre("error|C:/my dir/k.cl|1|bad: very|first")) << log;
  }
}

TEST(BuildLog, OtherFilesKeepTheirLines) {
  EXPECT_THAT(places_in("/full/path/a.inc:2:1: warning: w\nmade.tmpl:7:1: error: e\n"
                        "opencl-c.h:2:1: error: e\n<command line>:2:1: error: e"),
              ElementsAre("warning|path/a.inc|2|w|", "error|made.tmpl|7|e|",
                          "error|opencl-c.h|2|e|", "error|<command line>|2|e|"));
}

TEST(BuildLog, WhatNamesNoPlaceOrIsNoComplaintIsLeftOut) {
  EXPECT_THAT(places_in("remark: <unknown>:0:0: 70 instructions\nk.cl:1:1: note: here\n"
                        "error: unknown argument: '-x'\n1 error generated.\n:::: \n"),
              ElementsAre());
}

}  // namespace
}  // namespace clprobe
