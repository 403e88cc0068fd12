#pragma once

// The environment variables that steer loaders and drivers.

#include <optional>
#include <string_view>

namespace clprobe {

enum class VariableEffect {
  selects,   // which drivers are loaded, or which devices appear
  alters,    // what a device reports, or how it builds
  obsolete,  // still set by old guides, and no longer read
  other,     // caches, logs and the rest
};

// Empty for a variable that steers nothing, and that a report must therefore not record.
std::optional<VariableEffect> variable_effect(std::string_view name);

}  // namespace clprobe
