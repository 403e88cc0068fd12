#include "source/includes.h"

#include <gmock/gmock.h>

#include <map>

#include "source/outline.h"

namespace clprobe {
namespace {

// How many times the function `f` stands in the source once its headers are in place.
int copies_of_f(const std::string& source, const std::map<std::string, std::string>& headers) {
  const auto find = [&](const std::string& name, const std::string& /*includer*/) {
    return headers.contains(name) ? std::optional(HeaderFile{name, headers.at(name)})
                                  : std::nullopt;
  };
  int count = 0;
  for (const Definition& each : outline_of(with_headers_in_place(source, "k.cl", find)).definitions)
    count += each.name == "f" ? 1 : 0;
  return count;
}

TEST(Includes, AGuardedHeaderIsRepeatedOnlyWhereTheCompilerMayNotHaveSeenIt) {
  for (const char* header : {"#ifndef F\n#define F\nvoid f() {}\n#endif\n",
                             "\xEF\xBB\xBF#pragma once\r\nvoid f() {}\r\n"}) {
    EXPECT_EQ(copies_of_f("#include \"f.h\"\n#if A\n#include <f.h>\n#endif", {{"f.h", header}}), 1);
    EXPECT_EQ(copies_of_f("#if A\n#include \"f.h\"\n#endif\n#include <f.h>", {{"f.h", header}}), 2);
  }
}

TEST(Includes, AHeaderWithoutAGuardIsRepeatedButNeverInsideItself) {
  EXPECT_EQ(copies_of_f("#include \"f.h\"\n#include \"f.h\"", {{"f.h", "void f() {}"}}), 2);
  EXPECT_EQ(copies_of_f("#include \"f.h\"", {{"f.h", "#include \"f.h\"\nvoid f() {}"}}), 1);
}

TEST(Includes, AMacroNamesAHeaderOnlyWhereItsDefinitionIsCertain) {
  const std::map<std::string, std::string> headers{{"f.h", "void f() {}"}};
  EXPECT_EQ(copies_of_f("#define H STRING(FOLDER/f.h)\n#include H", headers), 1);
  EXPECT_EQ(copies_of_f("#ifndef H\n#define H \"f.h\"\n#endif\n#include H", headers), 0);
}

}  // namespace
}  // namespace clprobe
