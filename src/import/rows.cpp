#include "import/rows.h"

#include <algorithm>
#include <string>

#include "catalog/properties.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::string_view kBlank = " \t";

// Where two spaces or a tab first part a label from its value.
std::size_t find_gap(std::string_view line) { return std::min(line.find("  "), line.find('\t')); }

std::string_view take_word(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(kBlank), text.size()));
  const std::string_view word = text.substr(0, text.find_first_of(kBlank));
  text.remove_prefix(word.size());
  return word;
}

// The closing section names platforms and devices once more, two columns further in. The distance
// to the value shows that even where grep took the heading, and pasting the indentation.
bool is_closing_name(std::string_view line) {
  constexpr std::size_t kValueAt = kValueColumn - 4;
  if (line.size() <= kValueAt || line[kValueAt] == ' ') return false;
  const std::string_view label = line.substr(0, line.find_last_not_of(' ', kValueAt - 1) + 1);
  return label == "Device Name" || label == "Platform Name";
}

std::optional<ClinfoRow> labelled_row(std::string_view line) {
  if (line.starts_with("clCreateContext") || line.starts_with("clGetPlatformInfo(NULL") ||
      line.starts_with("clGetDeviceIDs(NULL")) {
    if (line.find("(NULL,") != line.npos) return ClinfoRow{{.kind = RowKind::null_behaviour}};
  }
  if (is_closing_name(line)) return ClinfoRow{{.kind = RowKind::null_behaviour}};
  std::optional<ClinfoRow> longest;
  std::string words;
  while (!line.empty() && words.size() < kLongestLabel) {
    words.append(words.empty() ? "" : " ").append(take_word(line).substr(0, kLongestLabel));
    if (const ClinfoLabel* label = find_label(words)) longest = ClinfoRow{*label, line};
  }
  if (!longest) return std::nullopt;
  // A gap further on ends some other, longer label; a colon is another program's.
  const std::size_t gap = find_gap(longest->value);
  const bool ends_here = gap == 0 || gap == line.npos || longest->label.text.ends_with(':');
  longest->value = trim(longest->value);
  if (!ends_here || longest->value.starts_with(':')) return std::nullopt;
  return longest;
}

bool is_query_name(std::string_view word) {
  constexpr std::string_view kPrefixes[] = {"CL_PLATFORM_", "CL_DEVICE_", "CL_DRIVER_",
                                            "CL_KERNEL_", "CL_ICDL_"};
  return word.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_x") == word.npos &&
         std::ranges::any_of(kPrefixes,
                             [&](std::string_view prefix) { return word.starts_with(prefix); });
}

std::optional<ClinfoRow> row_at_start(std::string_view line) {
  std::string_view tag = line.starts_with('[') ? line.substr(0, line.find(']') + 1) : "";
  if (tag.find('/') == tag.npos) tag = {};
  std::string_view value = trim(line.substr(tag.size()));
  if (auto row = labelled_row(value)) return row;

  const std::string_view name = take_word(value);
  if (!is_query_name(name)) return std::nullopt;
  if (tag.empty() && trim(value).find_first_of(":=") == 0) return std::nullopt;  // not clinfo's
  // Drivers chatter about CL_DEVICE_NOT_FOUND and the like.
  if (tag.empty() && find_property(name) == nullptr && find_gap(value) != 0) return std::nullopt;
  return ClinfoRow{{name, name}, trim(value), tag, true};
}

bool has_letter(std::string_view word) {
  return std::ranges::any_of(
      word, [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); });
}

}  // namespace

std::optional<ClinfoRow> parse_row(std::string_view line) {
  // A bullet, or a driver's output that lacks a line end, may come first.
  constexpr int kMostPrefixes = 4;
  line = trim(line);
  for (int prefixes = 0; prefixes < kMostPrefixes && !line.empty(); ++prefixes) {
    if (auto row = row_at_start(line)) return row;
    std::string_view rest = line;
    if (has_letter(take_word(rest))) rest = line.substr(std::min(find_gap(line), line.size()));
    line = trim(rest);
    if (find_gap(line) == line.npos && prefixes > 0) break;
  }
  return std::nullopt;
}

std::optional<std::string_view> label_by_layout(std::string_view line) {
  if (line.size() <= kValueColumn || line[kValueColumn] == ' ' || !line.starts_with("  ") ||
      !line.substr(0, kValueColumn).ends_with("  ")) {
    return std::nullopt;
  }
  const std::string_view label = trim(line.substr(0, kValueColumn));
  return label.empty() || find_gap(label) != label.npos ? std::nullopt : std::optional(label);
}

bool is_version_entry(std::string_view line) {
  line = trim(line);
  const std::size_t bracket = line.rfind('(');
  if (bracket == line.npos || !line.ends_with(')') ||
      line.find_first_not_of("0123456789.", bracket + 1) != line.size() - 1) {
    return false;
  }
  line = trim(line.substr(0, bracket));
  const std::size_t space = line.find_last_of(kBlank);
  return space != line.npos && parse_number(line.substr(space + 1));
}

bool is_extension_line(std::string_view line) {
  const std::vector<std::string> words = split(line);
  return !words.empty() && std::ranges::all_of(words, [](const std::string& word) {
    return word.starts_with("cl_") || word.starts_with("cles_");
  });
}

}  // namespace clprobe
