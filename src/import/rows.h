#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "import/labels.h"

namespace clprobe {

// Where the values of the plain form start.
inline constexpr std::size_t kValueColumn = 50;

// One line of clinfo's text. Its views point into the line or into the table of labels.
struct ClinfoRow {
  ClinfoLabel label;
  std::string_view value;
  std::string_view tag;  // the raw form's "[NV/0]"
  bool raw = false;
};

// Indentation and spacing play no part, since pasting loses them.
std::optional<ClinfoRow> parse_row(std::string_view line);

// The label of a line that is laid out like a row of the plain form.
std::optional<std::string_view> label_by_layout(std::string_view line);

// Whether the line ends like "cl_khr_icd   0x400000 (1.0.0)".
bool is_version_entry(std::string_view line);

// A line of a list of extensions that an editor or a mail program wrapped between words.
bool is_extension_line(std::string_view line);

// One property or count, whether it took several rows or shared one.
struct ClinfoEntry {
  ClinfoLabel label;  // of the kind property, a count or null_behaviour; ignored if it is unknown
  std::string name;   // the property's, or the unknown label
  std::string text;
  std::string tag;          // the raw form's "[NV/0]"
  bool may_be_cut = false;  // the input ends in it, and more of it may have followed
  bool is_plain = false;    // of clinfo's plain form
};

// Calls `take` with each entry in clinfo's text, and skips every other line.
void read_entries(std::string_view text, const std::function<void(const ClinfoEntry&)>& take);

}  // namespace clprobe
