#pragma once

// The forms of clinfo's output that scripts read. None of them holds findings.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

inline constexpr std::array kLoaderProperties{"CL_ICDL_NAME", "CL_ICDL_VERSION"};

// `clinfo -l`, or with `raw`, `clinfo -l --raw`.
std::string render_device_list(const Report& report, bool raw);

// `clinfo --raw`. With `patterns`, `clinfo --prop`: only properties whose names hold one of them.
std::string render_raw(const Report& report, const std::vector<std::string>& patterns = {});

// Whether a --prop pattern is part of the name, in any case and with '-' for '_'.
bool matches_property(std::string_view name, std::string_view pattern);

}  // namespace clprobe
