#pragma once

// Everything that `explain` knows, in one shape.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/finding.h"

namespace clprobe {

enum class TopicKind { probe, probe_case, benchmark, finding, error_code, extension, property };
constexpr auto names_of(TopicKind /*tag*/) {
  return std::array{"probe", "case", "benchmark", "finding", "error code", "extension", "property"};
}

// A group that is too long for the reference page. Each probe's own topic lists its part of it.
inline constexpr std::string_view kDeepCases = "Deep cases";

struct Topic {
  std::string id;
  TopicKind kind = TopicKind::probe;
  std::string group;  // its heading in the list
  std::string text;
  std::string advice;
  std::string command;               // that runs it
  std::optional<Impact> impact;      // of a case
  std::string clause;                // of a case
  std::vector<std::string> aliases;  // other exact names, such as an error code's number

  static void fields(auto& self, auto& field) {
    field("id", self.id);
    field("kind", self.kind);
    field("group", self.group);
    field("text", self.text);
    field("advice", self.advice);
    field("command", self.command);
    field("impact", self.impact);
    field("clause", self.clause);
    field("aliases", self.aliases);
  }
};

using Topics = std::vector<const Topic*>;

// A group's topics stand together.
const std::vector<Topic>& all_topics();

// Empty unless the topic is a probe that has cases.
Topics case_topics(const Topic& probe);

}  // namespace clprobe
