#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace clprobe {

inline constexpr std::array<std::uint32_t, 6> kVectorWidths{1, 2, 3, 4, 8, 16};

// A variant's name, which is its type in OpenCL C: "float", "float4".
inline std::string vector_type(const std::string& element, std::uint32_t width) {
  return width == 1 ? element : element + std::to_string(width);
}

}  // namespace clprobe
