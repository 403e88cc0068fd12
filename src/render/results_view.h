#pragma once

// Limits and cases, as tables.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "render/overview.h"

namespace clprobe {

// Reported beside working. Briefly, like rows are folded and unsupported ones left out.
doc::Table limits_table(const Device& device, Detail detail);

// The probes that the device or its compiler does not offer, and those without a result.
doc::Table features_table(const Device& device, bool with_working);

doc::Table cases_table(const Device& device);

// Nothing for fewer than two devices.
doc::Section safe_limits_section(const Report& report, Detail detail);

}  // namespace clprobe
