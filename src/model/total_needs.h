#pragma once

#include <algorithm>
#include <vector>

#include "clprobe/watch.h"

namespace clprobe {

template <class Item>
void add_new(std::vector<Item>& items, const Item& item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

// Keeps the larger of each amount.
void merge_needs(Needs& needs, const Needs& more);

// The most that any kernel needs of each thing, with all that the program needs.
Needs total_needs(const Watch& watch);

// Whether it may need more extensions than those.
bool has_unknown_extensions(const Watch& watch);

}  // namespace clprobe
