#pragma once

// A device reduced to what can be compared: no timings, logs, serial numbers or free memory. The
// gate and every view of `diff` compare these facts, so they agree on what a difference is.

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "clprobe/report.h"
#include "compare/failures.h"
#include "fit/known_limit.h"

namespace clprobe {

enum class FactKind {
  device,
  version,
  extension,
  feature,  // the result of a feature probe or a case, or an optional feature that is advertised
  size,     // how far a limit probe worked, within the reported figure
  ceiling,  // how far it worked past the figure, or where there is no figure
  figure,   // a reported limit
  finding,
  property,
  ending,  // of a watched program
};
constexpr auto names_of(FactKind /*tag*/) {
  return std::array{"device",  "version", "extension", "feature",  "size",
                    "ceiling", "figure",  "finding",   "property", "ending"};
}

// Where a quantity is known to lie. More is better.
struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  auto operator<=>(const Range&) const = default;
};

struct Fact {
  using Key = std::tuple<FactKind, std::string_view, std::string_view>;

  FactKind kind = FactKind::property;
  std::string subject;
  std::string finding;                            // the id, for a finding
  std::string text;                               // the value in words
  std::optional<std::vector<std::string>> items;  // sorted, where the value is a set
  std::set<std::string> unknown_items;            // that it may have, though `items` lacks them
  std::optional<Range> range;  // empty for a value without an order, and for an inconclusive probe
  bool drifts = false;         // a small change in `range` is noise
  Tried tried = Tried::no;     // set for the result of a probe or a case
  std::string figure;          // the subject of the figure that a limit probe aims at
  std::string probe;           // for a case, its probe
  std::optional<FailureSummary> failure;  // of a broken case, or of a limit within its figure

  Key key() const { return {kind, subject, finding}; }
  auto operator<=>(const Fact&) const = default;
};

// Sorted by key. They belong to a FactStore, so equal facts have one address.
using Facts = std::vector<const Fact*>;

// Null if there is none.
const Fact* find_fact(const Facts& facts, FactKind kind, std::string_view subject);

// The subject of the fact that holds the probe's reported figure.
std::string figure_subject(const ProbeInfo& probe);

// A finding's place in a Range, where more is better.
inline std::uint64_t rank_of(Severity severity) {
  return static_cast<std::uint64_t>(Severity::error) - static_cast<std::uint64_t>(severity);
}

Fact finding_fact(const std::string& id, const std::string& subject, Severity severity);

// A note that tells of the state of the machine during one run, and not of the device.
bool is_circumstantial(const Finding& finding);

// Stores each distinct fact once, so that a thousand like machines cost little more than one.
class FactStore {
 public:
  Facts facts_of(const Platform& platform, const Device& device);
  // The host, and the findings that belong to no device.
  Facts facts_of(const Report& report);
  // Of several facts with one key, the worst stands.
  Facts stored(std::vector<Fact> facts);

 private:
  std::set<Fact> facts_;
};

}  // namespace clprobe
