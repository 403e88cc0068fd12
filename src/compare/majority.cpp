#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "compare/fleet.h"

namespace clprobe {
namespace {

struct Vote {
  const Fact* fact;
  std::size_t count;
};

std::size_t total_of(const std::vector<Vote>& votes) {
  return std::accumulate(votes.begin(), votes.end(), std::size_t{0},
                         [](std::size_t sum, const Vote& vote) { return sum + vote.count; });
}

// The median where values have an order, since figures that drift never repeat; else the mode.
const Fact* winner_of(std::vector<Vote> votes) {
  std::sort(votes.begin(), votes.end(), [](const Vote& a, const Vote& b) {
    return std::tie(a.fact->range, *a.fact) < std::tie(b.fact->range, *b.fact);
  });
  if (!votes.back().fact->range) {
    const auto weight = [](const Vote& vote) {
      return std::pair(vote.count, vote.fact->items ? vote.fact->items->size() : 0);
    };
    return std::ranges::max(votes, {}, weight).fact;
  }
  // A probe that was cut short has a say only if all were.
  const Tried furthest =
      std::ranges::max(votes, {}, [](const Vote& vote) { return vote.fact->tried; }).fact->tried;
  std::erase_if(votes,
                [&](const Vote& vote) { return !vote.fact->range || vote.fact->tried < furthest; });
  std::size_t below = total_of(votes) / 2;
  auto median = votes.begin();
  for (; below >= median->count; ++median) below -= median->count;
  return median->fact;
}

}  // namespace

Facts usual_facts(const std::vector<const Facts*>& devices) {
  std::unordered_map<const Fact*, std::size_t> counts;
  for (const Facts* facts : devices) {
    for (const Fact* fact : *facts) ++counts[fact];
  }
  std::map<Fact::Key, std::vector<Vote>> ballots;
  for (const auto& [fact, count] : counts) ballots[fact->key()].push_back({fact, count});

  Facts majority;
  for (auto& [key, votes] : ballots) {
    // To lack a finding is the better value; to lack anything else is to abstain.
    const std::size_t needed = devices.size() + (std::get<0>(key) == FactKind::finding ? 1 : 0);
    if (2 * total_of(votes) >= needed) majority.push_back(winner_of(std::move(votes)));
  }
  return majority;
}

}  // namespace clprobe
