#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/labels.h"
#include "import/listing.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestPrefix = 160;
constexpr std::size_t kIndexedLetters = 3;

using LabelIndex = std::unordered_multimap<std::string_view, std::string>;

// Each label up to its colon or its first value, by its first letters.
const LabelIndex& label_index() {
  static const LabelIndex index = [] {
    std::vector<std::string_view> labels = clinfo_label_texts();
    for (const ListingLayout& layout : listing_layouts()) {
      for (const ListingLabel& label : layout.labels) labels.push_back(label.pattern);
    }
    LabelIndex made;
    for (std::string_view label : labels) {
      if (label.starts_with("{_}")) label.remove_prefix(3);
      label = trim(label.substr(0, label.find_first_of(":{")));
      const std::string_view letters = label.substr(0, kIndexedLetters);
      made.emplace(letters, label);
      if (label.find(" - ") == label.npos) continue;
      for (const char* dash : kTypographicDashes)
        made.emplace(letters, replace_all(label, " - ", dash));
    }
    return made;
  }();
  return index;
}

// Whether a colon or a gap comes next, as after a label and not after a word of a sentence.
bool opens_value(std::string_view rest) {
  const std::size_t mark = rest.find_first_not_of(". ");
  return rest.starts_with("  ") || rest.starts_with('\t') ||
         (mark != rest.npos && rest[mark] == ':');
}

// These three take text that starts where a row might, and return its label or nothing.

std::string_view table_label(std::string_view text) {
  std::string_view longest;
  const auto [first, last] = label_index().equal_range(text.substr(0, kIndexedLetters));
  for (auto entry = first; entry != last; ++entry) {
    const std::string_view label = entry->second;
    if (label.size() <= longest.size() || !text.starts_with(label)) continue;
    const std::string_view rest = text.substr(label.size());
    const bool ends_here = rest.empty() || label.ends_with('#') || !is_word_character(rest[0]);
    const bool is_one_word = label.find(' ') == label.npos;
    if (is_one_word ? opens_value(rest) : ends_here) longest = text.substr(0, label.size());
  }
  return longest;
}

// "CL_DEVICE_X: 1", "CL_DEVICE_X = 1" or the raw form's "[NV/0]  CL_DEVICE_X  1".
std::string_view query_name(std::string_view text) {
  const std::string_view tag = text.starts_with('[') ? text.substr(0, text.find(']') + 1) : "";
  const bool is_tagged = tag.find('/') != tag.npos;
  if (is_tagged) text = trim(text.substr(tag.size()));
  if (!text.starts_with("CL_") && !(is_tagged && text.starts_with('#'))) return {};
  const std::string_view name = text.substr(0, text.find_first_of(" \t:=,)"));
  const std::string_view rest = text.substr(name.size());
  if (rest.starts_with(" : error")) return {};  // the end of clinfo's words for a failed query
  const bool is_platform_row = name.starts_with("CL_PLATFORM_") && trim(rest).empty();
  return is_tagged || is_platform_row || opens_value(rest) || trim(rest).starts_with('=') ? name
                                                                                          : "";
}

std::string_view json_key(std::string_view text) {
  if (!text.starts_with('"') && !text.starts_with('{') && !text.starts_with('[')) return {};
  text.remove_prefix(std::min(text.find_first_not_of("{[ "), text.size()));
  const std::size_t end = text.starts_with('"') ? text.find('"', 1) : text.npos;
  const bool is_key = end != text.npos && trim(text.substr(end + 1)).starts_with(':');
  return is_key ? text.substr(0, end + 1) : "";
}

std::optional<FoundLabel> label_at(std::string_view line, std::size_t start) {
  for (const auto read : {table_label, query_name, json_key}) {
    const std::string_view label = read(line.substr(start, 2 * kLongestPrefix));
    if (label.empty()) continue;
    const auto end = static_cast<std::size_t>(label.data() - line.data()) + label.size();
    return FoundLabel{start, label, line.find_first_not_of(".: \t", end) != line.npos};
  }
  return std::nullopt;
}

}  // namespace

std::optional<FoundLabel> first_label(std::string_view line) {
  for (std::size_t at = 0; at < std::min(line.size(), kLongestPrefix); ++at) {
    const bool is_inside_word = at > 0 && is_word_character(line[at - 1]);
    if (is_inside_word || line[at] == ' ' || line[at] == '\t') continue;
    if (auto found = label_at(line, at)) return found;
  }
  return std::nullopt;
}

std::optional<FoundLabel> leading_label(std::string_view line) {
  const std::size_t start = line.find_first_not_of(" \t");
  return start == line.npos ? std::nullopt : label_at(line, start);
}

}  // namespace clprobe
