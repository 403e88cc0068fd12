#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "import/listing_labels.h"

namespace clprobe {

// A value or a heading of an application's listing.
struct ListingRow {
  LabelRole role = LabelRole::property;
  std::string target;  // empty for a heading
  std::string text;
  bool follows_gap = false;  // the line above it is no row
  bool may_be_cut = false;   // the text ends in it, without a line end
};

struct ListingRows {
  const ListingLayout* layout;
  std::vector<ListingRow> rows;  // a list that takes several lines is one row
  bool is_at_gap = true;
};

// What each layout finds in text that is free of markup.
std::vector<ListingRows> listing_rows(std::string_view text);

}  // namespace clprobe
