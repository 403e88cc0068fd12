#pragma once

// The rows of the property table, by group. Their scope and group are filled in from here.

#include <string_view>
#include <vector>

#include "catalog/properties.h"

namespace clprobe {

struct PropertyGroup {
  std::string_view title;
  std::vector<PropertyInfo> rows;
};

std::vector<PropertyGroup> platform_property_groups();
std::vector<PropertyGroup> device_property_groups();  // with the vendors' groups among them
std::vector<PropertyGroup> vendor_property_groups();

}  // namespace clprobe
