#pragma once

// A device reduced to what can be compared: no timings, logs, serial numbers or free memory.
// `diff`, baselines and fleets all compare these profiles, so they agree on what a difference is.

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

enum class Aspect {
  device,
  version,
  extension,
  feature,  // what a feature probe or one of its cases saw, or an optional feature that is
            // advertised
  size,     // how far a limit probe worked, within the reported figure
  ceiling,  // how far it worked past the figure, or where there is no figure
  figure,   // a reported limit
  finding,
  property,
};
constexpr auto names_of(Aspect /*tag*/) {
  return std::array{"device",  "version", "extension", "feature", "size",
                    "ceiling", "figure",  "finding",   "property"};
}

// Where a quantity is known to lie. More is better.
struct Bounds {
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  auto operator<=>(const Bounds&) const = default;
};

struct Trait {
  Aspect aspect = Aspect::property;
  std::string subject;
  std::string finding;                            // the id, for a finding
  std::string text;                               // the value in words
  std::optional<std::vector<std::string>> items;  // sorted, where the value is a set
  std::optional<Bounds> bounds;  // empty for a value without an order, and for an undecided probe
  bool drifts = false;           // a small change in `bounds` is noise
  std::optional<std::uint32_t> revision;  // if the trait is the result of a probe or a case
  std::string figure;                     // the subject of the figure that the probe aims at
  std::string probe;                      // for a case, its probe
  std::uint64_t works = 0;  // for a limit that was cut short and so has no bounds, how far it got
  std::string unit;         // of `works`

  auto key() const { return std::tie(aspect, subject, finding); }
  auto operator<=>(const Trait&) const = default;
};

// A note that tells of the state of the machine during one run, and not of the device.
bool is_circumstantial(const Finding& finding);

// Sorted by key. The traits belong to a TraitPool.
using Profile = std::vector<const Trait*>;

// Stores each distinct trait once, so that a thousand like machines cost little more than one.
class TraitPool {
 public:
  Profile profile_of(const Platform& platform, const Device& device);
  // The host, and the findings that belong to no device.
  Profile profile_of(const Report& report);

 private:
  Profile stored(std::vector<Trait> traits);

  std::set<Trait> traits_;
};

}  // namespace clprobe
