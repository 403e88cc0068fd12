#include "clprobe/needs.h"

#include <algorithm>

namespace clprobe {

const Need* Needs::find(Resource resource) const {
  const auto found = std::find_if(amounts.begin(), amounts.end(),
                                  [&](const Need& need) { return need.resource == resource; });
  return found == amounts.end() ? nullptr : &*found;
}

void Needs::add(const Need& need) {
  for (Need& known : amounts) {
    if (known.resource != need.resource) continue;
    if (need.amount > known.amount) known = need;
    return;
  }
  if (need.amount > 0) amounts.push_back(need);
}

void Needs::add_group(const std::vector<std::uint64_t>& sides, bool is_required) {
  constexpr std::array kSides{Resource::work_item_x, Resource::work_item_y, Resource::work_item_z};
  constexpr std::uint64_t kLongestSide = std::uint64_t{1} << 21U;  // the product cannot wrap round
  std::uint64_t items = sides.empty() ? 0 : 1;
  for (std::size_t i = 0; i < std::min(sides.size(), kSides.size()); ++i) {
    items *= std::min(sides[i], kLongestSide);
    add({kSides.at(i), sides[i]});
  }
  add({is_required ? Resource::required_group : Resource::work_group, items});
}

}  // namespace clprobe
