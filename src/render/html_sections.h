#pragma once

// The parts of the HTML page. A part with nothing to show is empty.

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "render/overview.h"

namespace clprobe {

using DeviceColumns = std::span<const PlacedDevice>;

// A row of a table with a column for each device. Both members are markup.
struct ComparisonRow {
  std::string heading;
  std::vector<std::string> cells;  // empty where a device has nothing
  bool is_title = false;           // it heads the rows below it, and has no cells
};

// Tables with the devices side by side. `rows_of` is called for each table's devices. `scale` goes
// under each device's name.
std::string comparison_tables(
    DeviceColumns devices, const std::function<std::vector<ComparisonRow>(DeviceColumns)>& rows_of,
    std::string_view scale = {});

// A section's content, without its heading.
std::string html_devices(const Report& report);
std::string html_limits(const Report& report);
std::string html_features(const Report& report);
std::string html_properties(const Report& report);

}  // namespace clprobe
