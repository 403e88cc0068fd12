#pragma once

// Reasons why two results may differ although neither driver is at fault.

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "replay/referee.h"

namespace clprobe {

struct Doubt {
  std::string reason;  // a sentence
  std::string advice;  // what would settle it
};

// Why a device may have run other code than Oclgrind, or in other groups.
std::optional<Doubt> doubt_of_simulation(const LaunchFacts& facts);

// That, or whatever else the specification leaves open in this kernel, apart from its arithmetic.
std::optional<Doubt> doubt_from_source(const LaunchFacts& facts);

// Why the source may mean something else on that device than on Oclgrind.
std::optional<Doubt> doubt_of_device(const Leeway& leeway, const Properties& device);

// Of the largest private arrays that one function of the kernel declares, by the first of those
// devices' compilers that tells.
std::uint64_t declared_private_bytes(const LaunchRequest& request, std::span<Runner> devices);

// Why that device may have run out of private memory, with so much for each work-item.
std::optional<Doubt> doubt_of_private_memory(const SavedLaunch& launch, std::uint64_t bytes,
                                             const Properties& device);

// The elements in which one result differs from the witnesses'.
struct Dissent {
  std::uint64_t elements = 0;
  std::optional<Place> first;  // of those that rounding does not explain; empty if it explains all
  // Far off, where Oclgrind sides with the witnesses however it rounds.
  std::uint64_t far = 0;
  std::vector<Place> first_far;
  std::uint64_t unstable = 0;  // elements of the launch that rounding alone moves far
};

// Holds differences against variations of one simulation. Each is run when it is first needed.
class Variations {
 public:
  Variations(Referee& referee, const LaunchRequest& request, const LaunchFacts& facts,
             const Simulation& plain)
      : referee_(referee), request_(request), facts_(facts), plain_(plain) {}

  const Simulation& operator[](Variation variation);

  Dissent dissent_of(const MemoryFiles& odd, const MemoryFiles& witnessed);

  // Set if a variation moves any of those places, or cannot be run.
  std::optional<Doubt> doubt_at(const std::vector<Place>& places);

 private:
  Referee& referee_;
  const LaunchRequest& request_;
  const LaunchFacts& facts_;
  const Simulation& plain_;
  std::map<Variation, Simulation> done_;
};

// Why legal arithmetic may still account for that dissent, of a launch that changed so many words.
std::optional<Doubt> doubt_of_arithmetic(const Leeway& leeway, const Dissent& dissent,
                                         std::uint64_t changed_words);

}  // namespace clprobe
