// A file as people paste it gives the same report as a clean one, and a cut-off one no wrong value.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <functional>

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

// As mail programs do. Some keep the blanks at a break, and some drop them.
Change word_wrapped(std::size_t width, bool keeps_blanks) {
  return each_line([=](std::string line) {
    std::string lines;
    while (line.size() > width) {
      const std::size_t blank = line.rfind(' ', keeps_blanks ? width - 1 : width);
      if (blank == line.npos) break;
      const std::size_t end = keeps_blanks ? blank + 1 : line.find_last_not_of(' ', blank) + 1;
      lines += line.substr(0, end) + "\n";
      line.erase(0, keeps_blanks ? end : line.find_first_not_of(' ', blank));
    }
    return lines + line;
  });
}

// `format` gets the line's number.
Change prefixed(const std::string& format) {
  return [=](const std::string& text) {
    int number = 0;
    return each_line([&](const std::string& line) {
      return fmt::format(fmt::runtime(format), ++number) + line;
    })(text);
  };
}

Change both(const Change& first, const Change& second) {
  return [=](const std::string& text) { return second(first(text)); };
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
    {"stamps and a stream", prefixed("2026-03-01T10:11:12.{:06}Z 01O ")},
    {"a job and a step", prefixed("build (ubuntu, 3)\tRun the tool\t2026-03-01T10:11:12.{:07}Z ")},
    {"a container", prefixed("\x1b[36mapp-1  |\x1b[0m ")},
    {"the system's log", prefixed("Mar 01 10:11:12 box tool[812]: ")},
    {"a build step", prefixed("#12 0.{} ")},
    {"line numbers", prefixed("{:6}\t")},
    {"grep's names", prefixed("out.txt:{}:")},
    {"a word", prefixed("INFO ")},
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
    {"another container", both(prefixed("app-1  | "), replacing("\n", "\ndb-1   | ready\n"))},
    {"narrow terminal", each_line(wrapped_at_80)},
    {"flowed mail", word_wrapped(72, true)},
    {"mail", word_wrapped(76, false)},
    {"quoted mail", both(word_wrapped(70, false), prefixed("> "))},
    {"mail, then indented", both(word_wrapped(76, false), prefixed("    "))},
    {"indented, then mailed", both(prefixed("    "), word_wrapped(76, true))},
    {"a terminal, then indented", both(each_line(wrapped_at_80), prefixed("\t"))},
    {"indented, then a terminal", both(prefixed("    "), each_line(wrapped_at_80))},
    {"a mailed log", both(prefixed("[{:4}] "), word_wrapped(78, true))},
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

constexpr const char* kListings[] = {"pyopencl", "darktable", "hashcat", "john", "cl-names"};

TEST(Paste, ChangesNothingInAListing) {
  for (const char* form : kListings) {
    expect_no_difference(form, kChangesToAnyForm, "listings");
    expect_no_difference(form, kChangesToText, "listings");
  }
}

TEST(Paste, TwoProgramsThatTakeTurnsAreRefused) {
  const std::string text = clinfo_sample("plain");
  const std::string mixed = each_line(
      [](const std::string& line) { return "app-1  | " + line + "\napp-2  | " + line; })(text);
  EXPECT_THAT([&] { import_report(mixed); },
              testing::ThrowsMessage<UserError>(testing::HasSubstr("'app-1' and 'app-2'")));
  const Report in_turn =
      import_report(prefixed("app-1 | {} ")(text) + prefixed("app-2 | {} ")(text));
  EXPECT_TRUE(in_turn.platforms == import_report(text).platforms);
}

TEST(Paste, WhatFollowsALongRowIsNoPartOfIt) {
  const std::string name(50, 'n');
  const std::string rows =
      "CL_DEVICE_TYPE: GPU\nCL_DRIVER_VERSION: 1\nCL_DEVICE_NAME: " + name + "\n";
  for (const char* after : {"Thanks for looking\n", "me@box:~$ tool\nCL_DEVICE_VENDOR: V\n",
                            "MESA: warning\nCL_DEVICE_VENDOR: V\n"}) {
    EXPECT_EQ(import_report(rows + after).devices().at(0)->name, name) << after;
  }
}

TEST(Paste, Utf16KeepsEveryCharacterThatIsWhole) {
  const std::string bytes("\xff\xfe\xe9\0\x3d\xd8\x00\xde\x3d\xd8x\0\x00\xde", 14);
  EXPECT_EQ(decode_text(bytes), "\u00e9\U0001f600?x?");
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

TEST(CutOff, AListingHoldsNoShortenedValue) {
  for (const char* form : kListings) {
    const std::string text = paste_sample("listings", form);
    const Report whole = import_report(text);
    for (std::size_t at = text.size() * 2 / 3; at < text.size(); at += 2) {
      const Report part = import_report(text.substr(0, at));
      if (part.devices().empty()) continue;
      const Properties& known = whole.devices().at(part.devices().size() - 1)->properties;
      for (const auto& [name, value] : part.devices().back()->properties.all()) {
        // A list of several lines may also lose whole lines, which nothing shows.
        if (form == kListings[4] && (name.ends_with("_SIZES") || name.ends_with("_EXTENSIONS") ||
                                     name.ends_with("_PROPERTIES")))
          continue;
        EXPECT_TRUE(known.find(name) != nullptr && *known.find(name) == value)
            << form << " at " << at << ": " << name;
      }
    }
  }
}

TEST(CutOff, AListingNamesTheValueThatItMayHaveLost) {
  const std::string text = paste_sample("listings", "darktable");
  const Report report = import_report(text.substr(0, text.find("256\n") + 2));
  EXPECT_EQ(report.devices().at(0)->properties.find("CL_DEVICE_MAX_WORK_GROUP_SIZE"), nullptr);
  EXPECT_THAT(report.remarks.back(),
              testing::HasSubstr("CL_DEVICE_MAX_WORK_GROUP_SIZE is left out"));
}

TEST(CutOff, TheLastListOfExtensionsIsNotShortened) {
  const std::string text = clinfo_sample("amd-layout");
  const Report report = import_report(text.substr(0, text.rfind(" cl_amd_assembly")));
  EXPECT_EQ(report.devices().back()->properties.find("CL_DEVICE_EXTENSIONS"), nullptr);
  EXPECT_FALSE(report.complete);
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
  EXPECT_THAT(report.remarks, testing::ElementsAre(testing::HasSubstr("cut off at its end"),
                                                   testing::HasSubstr("stopped with ^C")));
}

}  // namespace
}  // namespace clprobe
