#pragma once

// A clause names headings of the specification: "API, Filling Buffer Objects". A colon may add a
// detail, and a semicolon another heading.

#include <string>
#include <string_view>
#include <vector>

namespace clprobe {

struct ClauseLink {
  std::string text;
  std::string address;  // in Khronos's registry; empty for C99, and for an unknown heading

  static void fields(auto& self, auto& field) {
    field("text", self.text);
    field("address", self.address);
  }
};

// One for each heading. An address holds no text of the clause but an extension's name.
std::vector<ClauseLink> links_of(std::string_view clause);

}  // namespace clprobe
