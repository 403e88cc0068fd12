#pragma once

#include <array>
#include <string>
#include <vector>

#include "compare/facts.h"

namespace clprobe {

enum class ChangeKind { loss, gain, other, not_compared };
constexpr auto names_of(ChangeKind /*tag*/) {
  return std::array{"loss", "gain", "other", "not-compared"};
}

// `before` or `after` is empty on the side that lacks the subject.
struct Change {
  ChangeKind kind = ChangeKind::other;
  FactKind fact_kind = FactKind::property;
  std::string subject;
  std::string finding;  // the id, for a finding
  std::string before;
  std::string after;
  std::vector<std::string> items;  // the entries that came or went, where the subject is a list
  std::string probe;               // where the subject is a case, its probe
  Tried tried_before = Tried::no;
  Tried tried_after = Tried::no;
  bool fails_otherwise = false;  // a loss in what failed before too: another kind or subject

  bool matters() const { return kind == ChangeKind::loss || kind == ChangeKind::gain; }

  static void fields(auto& self, auto& field) {
    field("kind", self.kind);
    field("aspect", self.fact_kind);
    field("subject", self.subject);
    field("finding", self.finding);
    field("before", self.before);
    field("after", self.after);
    field("items", self.items);
    field("probe", self.probe);
  }
};

// What one side does not know is never a loss or a gain.
std::vector<Change> compare_facts(const Facts& before, const Facts& after);

// Whether compare_facts would find a change between these two values, which are not sets.
bool differ(const Fact& one, const Fact& other);

// A clause such as "working size of local-memory: 32 KiB, was 64 KiB". `was` is that last verb.
std::string describe(const Change& change, std::string_view was = "was");

}  // namespace clprobe
