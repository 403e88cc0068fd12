#include "clprobe/needs.h"

#include <algorithm>

#include "model/lists.h"
#include "model/total_needs.h"

namespace clprobe {

const Need* Needs::find(Resource resource) const {
  return find_in(amounts, resource, &Need::resource);
}

const Need* Needs::group() const {
  const Need* required = find(Resource::required_group);
  return required != nullptr ? required : find(Resource::work_group);
}

void Needs::add(const Need& need) {
  if (Need* known = find_in(amounts, need.resource, &Need::resource)) {
    if (need.amount > known->amount) *known = need;
  } else if (need.amount > 0) {
    amounts.push_back(need);
  }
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

void merge_needs(Needs& needs, const Needs& more) {
  for (const Need& need : more.amounts) needs.add(need);
  for (const ImageUse& image : more.images) add_new(needs.images, image);
  for (const std::string& extension : more.extensions) add_new(needs.extensions, extension);
  needs.language = std::max(needs.language, more.language);
}

Needs total_needs(const Watch& watch) {
  Needs total;
  for (const WatchedKernel& kernel : watch.kernels) {
    Needs own = kernel.needs;
    for (Need& need : own.amounts) need.from = own.subject;
    merge_needs(total, own);
  }
  for (const WatchedDevice& device : watch.devices) merge_needs(total, device.needs);
  for (const WatchedBuild& build : watch.builds) {
    if (build.built) merge_needs(total, build.needs);
  }
  std::sort(total.amounts.begin(), total.amounts.end(),
            [](const Need& a, const Need& b) { return a.resource < b.resource; });
  return total;
}

bool has_unknown_extensions(const Watch& watch) {
  return std::ranges::any_of(watch.builds, [](const WatchedBuild& build) {
    return !build.not_known.empty() || (build.built && build.origin != BuildOrigin::source);
  });
}

}  // namespace clprobe
