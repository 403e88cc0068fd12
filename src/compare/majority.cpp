#include "compare/majority.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace clprobe {
namespace {

struct Vote {
  const Trait* trait;
  std::size_t count;
};

std::size_t total_of(const std::vector<Vote>& votes) {
  return std::accumulate(votes.begin(), votes.end(), std::size_t{0},
                         [](std::size_t sum, const Vote& vote) { return sum + vote.count; });
}

// The median where values have an order, since figures that drift never repeat; else the mode.
const Trait* winner_of(std::vector<Vote> votes) {
  std::sort(votes.begin(), votes.end(), [](const Vote& a, const Vote& b) {
    return std::tie(a.trait->bounds, *a.trait) < std::tie(b.trait->bounds, *b.trait);
  });
  if (!votes.back().trait->bounds) {
    const auto weight = [](const Vote& vote) {
      return std::pair(vote.count, vote.trait->items ? vote.trait->items->size() : 0);
    };
    return std::max_element(votes.begin(), votes.end(),
                            [&](const Vote& a, const Vote& b) { return weight(a) < weight(b); })
        ->trait;
  }
  std::erase_if(votes, [](const Vote& vote) { return !vote.trait->bounds; });
  std::size_t below = total_of(votes) / 2;
  auto median = votes.begin();
  for (; below >= median->count; ++median) below -= median->count;
  return median->trait;
}

}  // namespace

Profile majority_profile(const std::vector<const Profile*>& profiles) {
  std::unordered_map<const Trait*, std::size_t> counts;
  for (const Profile* profile : profiles) {
    for (const Trait* trait : *profile) ++counts[trait];
  }
  std::map<std::tuple<Aspect, std::string_view, std::string_view>, std::vector<Vote>> ballots;
  for (const auto& [trait, count] : counts) ballots[trait->key()].push_back({trait, count});

  Profile majority;
  for (auto& [key, votes] : ballots) {
    // To lack a finding is the better value; to lack anything else is to abstain.
    const std::size_t needed = profiles.size() + (std::get<0>(key) == Aspect::finding ? 1 : 0);
    if (2 * total_of(votes) >= needed) majority.push_back(winner_of(std::move(votes)));
  }
  return majority;
}

}  // namespace clprobe
