#include <gmock/gmock.h>

#include "render/escape.h"
#include "render/print.h"
#include "render/views.h"

namespace clprobe {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(MarkdownText, HasNoMarkup) {
  const std::pair<const char*, const char*> cases[] = {
      {"CL_DEVICE_NAME (R) 0:1, C: 1.2", "CL_DEVICE_NAME (R) 0:1, C: 1.2"},
      {"a|b\n<i>&amp;", "a\\|b &lt;i&gt;&amp;amp;"},
      {"__constant *p `x` ![a](b)", R"(\_\_constant \*p \`x\` !\[a\](b))"},
      {"http://a www.b", "http\\://a www\\.b"},
      {"@team #12", "@&#8203;team \\#&#8203;12"},
      {"\x1b[1m\xff", R"(\\x1b\[1m\\xff)"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(markdown_text(text), expected);
}

TEST(Shortened, SplitsNoCharacter) { EXPECT_EQ(shortened("a显卡", 5), "a显…"); }

std::string markdown_of(const Report& report) {
  return print_markdown(audit_view(report, Detail::full));
}

Report fleet(int devices, const std::string& filler) {
  Report report;
  Platform& platform = report.platforms.emplace_back();
  for (int i = 0; i < devices; ++i) {
    Device& device = platform.devices.emplace_back();
    device.id = "0:" + std::to_string(i);
    device.name = "card" + filler;
    device.properties.set("CL_DEVICE_VENDOR", "same" + filler);
    device.properties.set("CL_DEVICE_MAX_COMPUTE_UNITS", std::uint64_t{1} + i);
    device.limits.push_back({.probe = "local-memory",
                             .unit = "bytes",
                             .reported = 49152,
                             .works = 49148,
                             .verdict = Verdict::below,
                             .reason = filler,
                             .failure = Failure{.log = filler}});
    device.features.push_back({.probe = "fp64", .result = Support::works});
    device.findings.push_back({"an-id", "", i + 1 == devices ? Severity::error : Severity::note,
                               "on " + device.id + filler, filler});
  }
  return report;
}

TEST(Markdown, KeepsCodeApartFromWhatSurroundsIt) {
  const auto printed = [](doc::Block block) {
    return print_markdown({"t", {std::move(block)}}).substr(6);
  };
  EXPECT_EQ(printed(doc::Paragraph{"`a``<b>` `` `c"}), "`a`\\`&lt;b&gt;\\` \\`\\` \\`c\n");
  EXPECT_EQ(printed(doc::Code{"```\n<b>"}), "````\n```\n<b>\n````\n");
  EXPECT_THAT(printed(doc::Table{.rows = {{doc::prose("`a|<b>`"), "`c`"}}}),
              HasSubstr("| a\\|&lt;b&gt; | \\`c\\` |"));
}

TEST(Markdown, PutsFindingsFirstAndFoldsDetails) {
  const std::string text = markdown_of(fleet(2, ""));
  EXPECT_LT(text.find("**error:** an-id on 0:1 card"), text.find("**note:** an-id"));
  EXPECT_LT(text.find("**note:** an-id"), text.find("<details>"));
  EXPECT_THAT(text, HasSubstr("| local-memory | 49,152 B | 49,148 B | below |"));
  EXPECT_THAT(text, HasSubstr("| works | fp64 |"));
  EXPECT_THAT(text, Not(HasSubstr("Left out")));
}

TEST(Markdown, StaysUnderTheLimitAndKeepsTheWorstFinding) {
  for (const Report& report : {fleet(1000, ""), fleet(8, std::string(100'000, '\x01')),
                               fleet(8, std::string(100'000, '&'))}) {
    const std::string text = markdown_of(report);
    EXPECT_LT(text.size(), kMarkdownLimit);
    EXPECT_THAT(text, HasSubstr("**error:** an-id"));
    EXPECT_THAT(text, HasSubstr("Left out for length"));
  }
}

}  // namespace
}  // namespace clprobe
