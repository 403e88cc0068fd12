#pragma once

// The device listings that applications print: their labels, the rows that those find, and the
// report. Reading another program's listing takes only rows in listing_labels.cpp.

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

// What blogs and word processors make of " - ".
inline constexpr std::array kTypographicDashes{" \u2013 ", " \u2014 "};

enum class LabelRole {
  property,
  starts_platform,
  starts_device,
  names_platform,  // its value is the index of the platform whose devices follow
  leaves_opencl,   // the devices that follow are another API's, until a platform starts
};

struct ListingLabel {
  // The whole line: "{}" is a value, "{_}" is text to skip, and a space is any run of blanks. A
  // label is given without the dots and blanks that pad it up to its colon.
  std::string_view pattern;
  // A property for each "{}". One that lacks "CL_" belongs to the platform or device that is open.
  std::string_view targets;
  LabelRole role = LabelRole::property;
};

struct ListingLayout {
  std::string_view name;  // as in "The text is ..."
  std::span<const ListingLabel> labels;
  bool has_cl_names = false;  // any query's own name is a label too
};

std::span<const ListingLayout> listing_layouts();

// What the text is, if it is a listing that holds no OpenCL device's figures; else empty.
std::string_view foreign_listing(std::string_view text);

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

// The report of the application's listing that says most, in text that is free of markup. Empty if
// no listing there has a device.
std::optional<Report> read_listing(std::string_view text);

}  // namespace clprobe
