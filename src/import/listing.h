#pragma once

#include <optional>
#include <string_view>

#include "clprobe/report.h"

namespace clprobe {

// The report of the application's listing that says most, in text that is free of markup. Empty if
// no listing there has a device.
std::optional<Report> read_listing(std::string_view text);

}  // namespace clprobe
