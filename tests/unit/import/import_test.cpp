#include <gmock/gmock.h>

#include <random>

#include "clprobe/errors.h"
#include "fuzz/import_checks.h"
#include "model/report_json.h"
#include "samples.h"

namespace clprobe {
namespace {

std::string nested_report(std::size_t depth) {
  return R"({"schema_version": 1, "x": )" + std::string(depth - 1, '[') +
         std::string(depth - 1, ']') + "}";
}

TEST(Import, NamesTheCauseOfARefusal) {
  const std::pair<std::string, const char*> cases[] = {
      {" \n", "empty"},
      {"The Device Name is on the box.\nDevice Name unknown\n", "neither a clprobe report"},
      {R"({"name": "a package"})", "neither a clprobe report"},
      {R"({"platforms": [{"os": "linux"}]})", "neither a clprobe report"},
      {"Number of platforms:  2\n\n  Index:  0\n  Name:  P\n", "such as xmrig's"},
      {"Number of platforms: 1\nVendor: V\nName: P\n", "Ask for the whole output of `clinfo`"},
      {"Agent 1\n Name: gfx0\n Marketing Name: M\n Vendor Name: AMD\n Device Type: GPU\n",
       "rocminfo"},
      {"CL_PLATFORM_NAME : P\nCL_PLATFORM_VENDOR : V\nCL_PLATFORM_PROFILE : F\n", "Ask for"},
      {"Number of platforms: 1\nPlatform Name: P\nNumber of devices: 1\nDevice Name: D\n"
       "Max compute units: 8\nLocal memory size: 48\n",
       "Ask for"},
      {"Platform #0: P\n `-- Device #0: D\n", "clinfo -l"},
      {"{\n  \"schema_version\": 1,\n  \"tool\": ?\n}", "broken at line 3, column 11"},
      {"$ cat x\n> {\n> \"schema_version\": 1,\n> ?}", "broken at line 4"},
      {"{\n  \"schema_version\": 1,\n  \"tool\": {\"na\n", "cut off at line 3, column 15"},
      {R"({"schema_version": 1, "x": 1e999})", "broken at line 1"},
      {R"({"schema_version": 2})", "upgrade"},
      {R"({"schema_version": 1, "platforms": [{"devices": 3}]})", "/platforms/0/devices"},
      {nested_report(65), "nested deeper than 64"},
      {std::string(100'000, '['), "nested deeper than 64"},
  };
  for (const auto& [text, cause] : cases) {
    const auto import = [&text = text] { import_report(text); };
    EXPECT_THAT(import, testing::ThrowsMessage<UserError>(testing::HasSubstr(cause)))
        << text.substr(0, 80);
  }
}

TEST(Import, TakesNestingUpToTheLimit) {
  EXPECT_EQ(import_report(nested_report(64)).unknown.size(), 1);
}

TEST(Import, LeavesWhatLooksLikeMarkupInsideAReport) {
  Report report;
  report.remarks = {"&lt; \\_ <br> ``` [[[{", "Number of platforms  1"};
  EXPECT_TRUE(import_report("```json\n" + report_to_json(report) + "```\n") == report);
}

TEST(DecodeText, ReadsSurrogatesWholeOrHalf) {
  using std::string_literals::operator""s;
  EXPECT_EQ(decode_text("\xff\xfe\x3d\xd8\x00\xde\x22\x21\x3d\xd8x\0"s),
            "\xf0\x9f\x98\x80\xe2\x84\xa2?x");
}

TEST(Import, DamagedSamplesGiveAReportOrARefusal) {
  std::mt19937 random(1);
  int read = 0;
  for (const char* form : {"plain", "raw", "json", "amd-layout"}) {
    const std::string sample = clinfo_sample(form);
    for (int round = 0; round < 10; ++round) {
      std::string text = sample;
      for (int edit = 0; edit < round; ++edit) {
        const std::string moved = text.substr(random() % text.size(), random() % 200);
        text.replace(random() % text.size(), random() % 200, moved + static_cast<char>(random()));
      }
      read += check_import(text) ? 1 : 0;
    }
  }
  EXPECT_GT(read, 20);
}

}  // namespace
}  // namespace clprobe
