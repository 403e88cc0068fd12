#pragma once

// The labels of the device listings that applications print. Reading another program's listing
// takes only rows in this table.

#include <array>
#include <span>
#include <string_view>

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

}  // namespace clprobe
