#include <algorithm>
#include <optional>
#include <utility>

#include "catalog/properties.h"
#include "import/listing.h"
#include "import/paste.h"
#include "import/rows.h"
#include "model/text.h"

namespace clprobe {
namespace {

// The line as the patterns spell it: no bullet, single spaces, and no padding before the colon.
std::string in_pattern_form(std::string_view line) {
  const std::string uncoloured = without_terminal_codes(line);
  line = uncoloured;
  line.remove_prefix(std::min(line.find_first_not_of(" \t|*-#/"), line.size()));
  std::string form = join(split(line), " ");
  // Blogs and word processors make dashes and quotation marks typographic.
  for (const char* dash : kTypographicDashes) form = replace_all(form, dash, " - ");
  for (const char* quote : {"\u2018", "\u2019"}) form = replace_all(form, quote, "'");
  const std::size_t colon = form.find_first_of(form.starts_with("CL_") ? ":=" : ":");
  if (colon == std::string::npos || colon == 0) return form;
  const std::size_t label_end = form.find_last_not_of(". ", colon - 1) + 1;
  const std::string_view value = trim(std::string_view(form).substr(colon + 1));
  return form.substr(0, label_end) + (value.empty() ? ":" : ": ") + std::string(value);
}

// The values of the pattern's "{}". Each ends where the text that follows it first occurs.
std::optional<std::vector<std::string_view>> match_pattern(std::string_view pattern,
                                                           std::string_view line) {
  const auto take_literal = [&] {
    const std::string_view literal = pattern.substr(0, pattern.find('{'));
    pattern.remove_prefix(literal.size());
    return literal;
  };
  const std::string_view opening = take_literal();
  if (!line.starts_with(opening)) return std::nullopt;
  line.remove_prefix(opening.size());
  std::vector<std::string_view> values;
  while (!pattern.empty()) {
    const bool is_value = pattern.starts_with("{}");
    pattern.remove_prefix(pattern.find('}') + 1);
    const std::string_view next = take_literal();
    const std::size_t end = next.empty() ? line.size() : line.find(next);
    if (end == line.npos) return std::nullopt;
    if (is_value) values.push_back(line.substr(0, end));
    line.remove_prefix(end + next.size());
  }
  return line.empty() ? std::optional(std::move(values)) : std::nullopt;
}

std::vector<ListingRow> rows_of_line(std::string_view line, const ListingLayout& layout) {
  for (const ListingLabel& label : layout.labels) {
    const auto values = match_pattern(label.pattern, line);
    if (!values) continue;
    std::vector<ListingRow> rows;
    if (label.role != LabelRole::property) {
      rows.push_back({label.role, "", std::string(values->empty() ? "" : values->front())});
    }
    auto value = values->begin();
    for (std::string& target : split(label.targets)) {
      rows.push_back({LabelRole::property, std::move(target), std::string(*value++)});
    }
    return rows;
  }
  const std::string_view name = line.substr(0, line.find(':'));
  const PropertyInfo* info = layout.has_cl_names ? find_property(name) : nullptr;
  if (info == nullptr || name == line || info->has(kOfKernel)) return {};
  return {
      {LabelRole::property, std::string(name), std::string(trim(line.substr(name.size() + 1)))}};
}

// Adds a line that goes on with the list in `row`: more extensions, or "1: 256 in work group".
bool continue_row(ListingRow& row, std::string_view line) {
  if (row.target.ends_with("_EXTENSIONS")) {
    // A terminal breaks its lines inside a name.
    const bool starts_with_name = is_extension_line(line);
    const bool continues =
        starts_with_name || is_extension_line(line.substr(std::min(line.find(' '), line.size())));
    if (continues) row.text.append(starts_with_name ? " " : "").append(line);
    return continues;
  }
  if (!row.target.ends_with("_SIZES")) return false;
  const std::vector<std::string> words = split(line, " :");
  if (words.size() < 2 || !parse_number(words[0]) || !parse_number(words[1])) return false;
  row.text.append(" ").append(words[1]);
  return true;
}

bool is_bit_field(std::string_view name) {
  const PropertyInfo* info = find_property(name);
  return info != nullptr && info->type == PropertyType::bit_field;
}

void read_listing_line(std::string_view line, bool is_ended, ListingRows& read) {
  std::vector<ListingRow>& rows = read.rows;
  std::vector<ListingRow> found = rows_of_line(line, *read.layout);
  const bool ends_in_value = found.empty() || line.ends_with(found.back().text);
  if (found.empty()) read.is_at_gap = rows.empty() || !continue_row(rows.back(), line);
  for (ListingRow& row : found) {
    row.follows_gap = std::exchange(read.is_at_gap, false);
    // Some programs give each bit a row of its own.
    if (!rows.empty() && rows.back().target == row.target && is_bit_field(row.target)) {
      rows.back().text.append(" ").append(row.text);
    } else {
      rows.push_back(std::move(row));
    }
  }
  if (!is_ended && !read.is_at_gap && ends_in_value) rows.back().may_be_cut = true;
}

}  // namespace

std::vector<ListingRows> listing_rows(std::string_view text) {
  std::vector<ListingRows> all;
  for (const ListingLayout& layout : listing_layouts()) all.push_back({&layout});
  for (std::string_view rest = text; !rest.empty();) {
    const std::string line = in_pattern_form(take_line(rest));
    const bool is_ended = !rest.empty() || text.ends_with('\n');
    for (ListingRows& read : all) read_listing_line(line, is_ended, read);
  }
  return all;
}

}  // namespace clprobe
