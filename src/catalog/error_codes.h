#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace clprobe {

// What an OpenCL error code usually means.
struct ErrorCodeInfo {
  std::int32_t code = 0;
  std::string_view name;
  std::string_view meaning;
  std::string_view advice;
};

std::span<const ErrorCodeInfo> error_code_infos();

}  // namespace clprobe
