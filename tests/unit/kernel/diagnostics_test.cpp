#include "kernel/diagnostics.h"
#include "kernel/judge.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace clprobe {
namespace {

using testing::ElementsAre;

std::vector<std::string> places_in(const std::string& log) {
  const KernelSource source{
      .name = "C:/my dir/k.cl",
      .lines = {"first", "#line 7 \"made.tmpl\""},
      .program = {"#line 1 \"C:/my dir/k.cl\" /* 0 */\nfirst\n#line 7 \"made.tmpl\"\n"
                  "\n#line 1 \"/full/path/a.h\"\n\n\n"},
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

TEST(BuildLog, LinesAreFollowedForADriverThatDoesNot) {
  EXPECT_THAT(places_in("<kernel>:4:1: error: e\n<kernel>:7:1: error: e"),
              ElementsAre("error|made.tmpl|7|e|", "error|path/a.h|2|e|"));
}

TEST(BuildLog, AnUnknownFunctionNamesItsExtensionEvenInAWarning) {
  Properties device;
  device.set("CL_DEVICE_EXTENSIONS", std::string("cl_khr_fp64"));
  const auto missing = [&](const std::string& message) {
    return missing_extension(read_build_log("k.cl:1:1: warning: " + message, {}), device);
  };
  EXPECT_EQ(missing("implicit declaration of function 'sub_group_reduce_add' is invalid"),
            "cl_khr_subgroups");
  EXPECT_EQ(missing("unsupported OpenCL extension 'cl_amd_printf' - ignoring"), "");
}

TEST(BuildLog, WhatNamesNoPlaceOrIsNoComplaintIsLeftOut) {
  EXPECT_THAT(places_in("remark: <unknown>:0:0: 70 instructions\nk.cl:1:1: note: here\n"
                        "error: unknown argument: '-x'\n1 error generated.\n:::: \n"),
              ElementsAre());
}

}  // namespace
}  // namespace clprobe
