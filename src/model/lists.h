#pragma once

// Searching and building lists. A `key` is a member or a function that is applied to each item.

#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <type_traits>
#include <utility>
#include <vector>

namespace clprobe {

// The first such item; null if there is none.
template <class List, class Test>
auto find_where(List& list, const Test& test) -> decltype(&*std::begin(list)) {
  for (auto& item : list) {
    if (test(item)) return &item;
  }
  return nullptr;
}

template <class List, class Wanted, class Key>
auto find_in(List& list, const Wanted& wanted, const Key& key) {
  return find_where(
      list, [&](const auto& item) { return std::equal_to<>()(std::invoke(key, item), wanted); });
}

template <class List, class Wanted, class Key = std::identity>
bool contains(const List& list, const Wanted& wanted, const Key& key = {}) {
  return find_in(list, wanted, key) != nullptr;
}

template <class Item>
void add_new(std::vector<Item>& items, const std::type_identity_t<Item>& item) {
  if (!contains(items, item)) items.push_back(item);
}

template <class Item>
void append(std::vector<Item>& items, std::vector<Item> more) {
  for (Item& item : more) items.push_back(std::move(item));
}

// What the key gives for each item.
template <class List, class Key>
auto transformed(const List& list, const Key& key) {
  std::vector<std::decay_t<decltype(std::invoke(key, *std::begin(list)))>> results;
  results.reserve(std::size(list));
  for (const auto& item : list) results.push_back(std::invoke(key, item));
  return results;
}

// A list for each key, of the items that have it. Keys keep the order in which they first came.
template <class Item, class Key>
std::vector<std::vector<Item>> grouped_by(const std::vector<Item>& items, const Key& key) {
  std::map<std::decay_t<std::invoke_result_t<Key, const Item&>>, std::size_t> index_of;
  std::vector<std::vector<Item>> groups;
  for (const Item& item : items) {
    const auto [entry, is_new] = index_of.try_emplace(std::invoke(key, item), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(item);
  }
  return groups;
}

}  // namespace clprobe
