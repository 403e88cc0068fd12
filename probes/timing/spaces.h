#pragma once

// The variants' names in the experiments on memory spaces.

#include <cstdint>

#include "clprobe/properties.h"

namespace clprobe {

inline constexpr const char* kGlobalSpace = "global";
inline constexpr const char* kArgumentSpace = "constant argument";
inline constexpr const char* kTableSpace = "constant table";
inline constexpr const char* kLocalSpace = "local";
inline constexpr const char* kPrivateSpace = "private";

inline constexpr const char* kUniformReads = ", uniform";
inline constexpr const char* kScatteredReads = ", scattered";

inline constexpr const char* kFixedIndex = "fixed index";
inline constexpr const char* kComputedIndex = "computed index";

inline std::uint64_t constant_room(const Properties& device) {
  return device.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE").value_or(0);
}

// Half of the reported figure, since a kernel may need some for itself.
inline std::uint64_t local_room(const Properties& device) {
  return device.number("CL_DEVICE_LOCAL_MEM_SIZE").value_or(0) / 2;
}

}  // namespace clprobe
