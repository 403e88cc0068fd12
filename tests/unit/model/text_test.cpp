#include "model/text.h"

#include <gmock/gmock.h>

namespace clprobe {
namespace {

using testing::ElementsAre;

TEST(Printable, ShowsWhatWouldSteerATerminal) {
  EXPECT_EQ(printable("a\x1b[2Jb"), "a\\x1b[2Jb");
  EXPECT_EQ(printable("\xc2\x9b"), "\\u009b");
  EXPECT_EQ(printable("two\nlines"), "two lines");
}

TEST(Printable, KeepsUtf8AndShowsOtherBytes) {
  EXPECT_EQ(printable("Radeon\xe2\x84\xa2"), "Radeon\xe2\x84\xa2");
  EXPECT_EQ(printable("\xff\xe2\x84"), "\\xff\\xe2\\x84");
  EXPECT_EQ(printable("\xed\xa0\x80"), "\\xed\\xa0\\x80");
}

TEST(DisplayWidth, CountsColumns) {
  EXPECT_EQ(display_width("e\xcc\x81"), 1);         // with a combining accent
  EXPECT_EQ(display_width("\xe6\x98\xbe"), 2);      // Chinese
  EXPECT_EQ(display_width("\xe2\x9c\x85"), 2);      // an emoji
  EXPECT_EQ(display_width("\xf0\x9f\x9c\x81"), 1);  // a narrow symbol among the emoji
}

TEST(Wrap, BreaksAtSpacesAndInsideLongWords) {
  EXPECT_THAT(wrap("one two three", 7), ElementsAre("one two", "three"));
  EXPECT_THAT(wrap("abcdefghij", 4), ElementsAre("abcd", "efgh", "ij"));
  EXPECT_THAT(wrap("\xe6\x98\xbe\xe5\x8d\xa1", 3), ElementsAre("\xe6\x98\xbe", "\xe5\x8d\xa1"));
}

TEST(Tail, StartsAtALine) { EXPECT_EQ(tail("first\nsecond\nthird\n", 9), "third"); }

TEST(Suggestion, IsMadeOnlyWhereItIsNear) {
  const std::vector<std::string> names{"local-static", "local-memory", "allocation", "show", "fma"};
  EXPECT_EQ(suggestion("local-memroy", names), "local-memory");
  EXPECT_EQ(suggestion("LOCAL_STATIC", names), "local-static");
  EXPECT_EQ(suggestion("shwo", names), "show");
  EXPECT_EQ(suggestion("alloc", names), "allocation");
  for (const char* far : {"local", "banana", "ls", "help", ""}) {
    EXPECT_EQ(suggestion(far, names), std::nullopt) << far;
  }
}

}  // namespace
}  // namespace clprobe
