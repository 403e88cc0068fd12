#pragma once

// The environment variables that steer loaders and drivers.

#include <optional>
#include <string_view>

namespace clprobe {

enum class VariableEffect {
  hides,     // which of a driver's devices appear
  alters,    // what a device reports, or how it builds
  obsolete,  // still set by old guides, and no longer read
  other,     // loaders, opt-in devices, caches and the rest
};

// Empty for a variable that steers nothing, and that a report must therefore not record.
std::optional<VariableEffect> variable_effect(std::string_view name);

}  // namespace clprobe
