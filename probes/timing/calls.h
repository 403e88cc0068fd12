#pragma once

// The variants' names in the experiment on function calls.

namespace clprobe {

inline constexpr const char* kInPlace = "in place";
inline constexpr const char* kPlainFunction = "function";
inline constexpr const char* kAlwaysInline = "always_inline";
inline constexpr const char* kNoInline = "noinline";

inline constexpr const char* kQualified = ", const restrict";

}  // namespace clprobe
