// A file as people paste it gives the same report as a clean one, and a cut-off one no wrong value.

#include <gmock/gmock.h>

#include <functional>
#include <span>

#include "clprobe/errors.h"
#include "import/paste.h"
#include "model/report_json.h"
#include "model/text.h"
#include "samples.h"

namespace clprobe {
namespace {

using Change = std::function<std::string(const std::string&)>;

Change around(const std::string& before, const std::string& after) {
  return [=](const std::string& text) { return before + text + after; };
}

Change each_line(const Change& change) {
  return [=](const std::string& text) {
    std::string changed;
    for (std::string_view rest = text; !rest.empty();) {
      changed += change(std::string(take_line(rest))) + "\n";
    }
    return changed;
  };
}

Change replacing(const std::string& from, const std::string& to) {
  return [=](const std::string& text) { return replace_all(text, from, to); };
}

Change utf16(const std::string& mark, bool little_endian) {
  return [=](const std::string& text) {
    std::string bytes = mark;
    for (const char c : replace_all(text, "\n", "\r\n")) {
      bytes += little_endian ? std::string{c, '\0'} : std::string{'\0', c};
    }
    return bytes;
  };
}

std::string as_html(const std::string& text) {
  return "<pre><code class=\"x\">" +
         replace_all(replace_all(replace_all(text, "<", "&lt;"), ">", "&gt;"), "\"", "&quot;") +
         "</code></pre>";
}

std::string wrapped_at_80(const std::string& line) {
  return line.size() <= 80 ? line : line.substr(0, 80) + "\n" + wrapped_at_80(line.substr(80));
}

std::string collapsed(const std::string& line) { return join(split(line), " "); }

std::string tabbed(const std::string& line) {
  const std::size_t gap = line.find("   ", line.find_first_not_of(' '));
  return gap == line.npos ? line : line.substr(0, gap) + "\t" + std::string(trim(line.substr(gap)));
}

// Runs of spaces inside a string cannot be restored.
std::string comparable(const std::string& bytes) {
  return collapsed(report_to_json(import_bytes(bytes)));
}

const std::pair<const char*, Change> kChangesToAnyForm[] = {
    {"prompts", around("me@box:~$ clinfo\n", "\nme@box:~$ ls\ntotal 0\n")},
    {"fence", around("Here:\n```text\n", "\n```\nThanks")},
    {"glued fence", [](const auto& text) { return "```" + std::string(trim(text)) + "```"; }},
    {"details", around("<details><summary>clinfo</summary>\n<pre>", "</pre></details>")},
    {"other JSON", around("{\"pools\": [], \"platforms\": 3}\n", "")},
    {"rocminfo",
     around("Name:  gfx0\nProfile:  BASE\nDevice Type:  GPU\nVersion:  1\n", "\nName:  x\n")},
    {"html", as_html},
    {"quoted twice", each_line(around("> > ", ""))},
    {"CI log", each_line(around("2025-01-31T12:00:00.1234567Z ", ""))},
    {"CRLF", replacing("\n", "\r\n")},
    {"CR", replacing("\n", "\r")},
    {"byte order mark", around("\xef\xbb\xbf", "")},
    {"UTF-16", utf16("\xff\xfe", true)},
    {"big-endian UTF-16 without a mark", utf16("", false)},
    {"trimmed", [](const auto& text) { return std::string(trim(text)); }},
    {"double spaced", replacing("\n", "\n\n")},
    {"collapsed", each_line(collapsed)},
};

const std::pair<const char*, Change> kChangesToText[] = {
    {"tabs", each_line(tabbed)},
    {"no-break spaces", replacing("  ", " \xc2\xa0")},
    {"<br>", [](const auto& text) { return replace_all(as_html(text), "\n", "<br>"); }},
    {"comment marks", each_line(around("# ", ""))},
    {"colour", each_line(around("\x1b[32m", "\x1b[0m"))},
    {"chatter", each_line(around("", "\nMESA: warning: CL_DEVICE_NOT_FOUND (1)"))},
    {"narrow terminal", each_line(wrapped_at_80)},
};

void expect_no_difference(const char* form, const auto& changes, const char* folder = "clinfo") {
  const std::string clean = paste_sample(folder, form);
  const std::string expected = comparable(clean);
  for (const auto& [name, change] : changes) {
    SCOPED_TRACE(std::string(form) + ", " + name);
    EXPECT_NO_THROW(EXPECT_TRUE(comparable(change(clean)) == expected));
  }
}

TEST(Paste, ChangesNothing) {
  for (const char* form : {"plain", "raw", "amd-layout"}) {
    expect_no_difference(form, kChangesToAnyForm);
    expect_no_difference(form, kChangesToText);
  }
  expect_no_difference("json", kChangesToAnyForm);
}

TEST(Paste, ChangesNothingInAListing) {
  for (const char* form : {"pyopencl", "darktable", "hashcat", "cl-names"}) {
    expect_no_difference(form, kChangesToAnyForm, "listings");
    // The last is a narrow terminal, whose width a few short lines do not show.
    expect_no_difference(form, std::span(kChangesToText).first(std::size(kChangesToText) - 1),
                         "listings");
  }
}

TEST(Paste, ADevicesNameIsNotTakenForMarkup) {
  for (const std::string name : {"<script>a|b</script>", "\x1b[31mred\x1b[0m", "> x", "a  b"}) {
    const std::string text =
        replace_all(clinfo_sample("amd-layout"), " first\n", " " + name + "\n");
    EXPECT_EQ(import_report(text).devices().at(0)->name, name);
  }
}

// The devices of `part` line up with those of `whole` from `offset` on.
void expect_part_of(const Report& part, const Report& whole, std::size_t offset) {
  bool lacks_something = part.devices().size() < whole.devices().size();
  for (const Device* device : part.devices()) {
    const Properties& known = whole.devices().at(offset++)->properties;
    lacks_something = lacks_something || device->properties != known;
    for (const auto& [name, value] : device->properties.all()) {
      EXPECT_TRUE(known.find(name) != nullptr && *known.find(name) == value) << name;
    }
  }
  EXPECT_FALSE(lacks_something && part.complete);
}

TEST(CutOff, SaysSoAndHoldsNoWrongValue) {
  for (const char* form : {"plain", "raw", "amd-layout"}) {
    const std::string text = clinfo_sample(form);
    const Report whole = import_report(text);
    const std::size_t last_row = text.rfind(form[0] == 'a' ? "Extensions:" : "Device Extensions  ");
    for (std::size_t at = 400; at < std::min(last_row, text.size() - 1500);
         at += text.size() / 37) {
      SCOPED_TRACE(std::string(form) + " at " + std::to_string(at));
      expect_part_of(import_report(text.substr(0, at)), whole, 0);
      expect_part_of(import_report(text.substr(0, text.rfind('\n', at) + 1)), whole, 0);
      const Report rest = import_report(text.substr(at));
      EXPECT_THAT(rest.remarks, testing::Contains(testing::HasSubstr("cut off at its start")));
      expect_part_of(rest, whole, whole.devices().size() - rest.devices().size());
    }
  }
}

TEST(CutOff, AListOfExtensionsIsNotShortened) {
  const std::string text = clinfo_sample("amd-layout");
  const Report report = import_report(text.substr(0, text.find(" cl_amd_device")));
  EXPECT_EQ(report.devices().at(0)->properties.find("CL_DEVICE_EXTENSIONS"), nullptr);
}

TEST(CutOff, AnAmdDeviceGoesByItsBoardsName) {
  const std::string text = clinfo_sample("amd-layout");
  const Report report = import_report(text.substr(0, text.find("  Cache type")) + "^C\n");
  EXPECT_EQ(report.devices().at(0)->name, "First Board");
  EXPECT_THAT(report.remarks, testing::ElementsAre(testing::HasSubstr("cut off at its end")));
}

}  // namespace
}  // namespace clprobe
