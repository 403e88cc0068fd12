#pragma once

#include <cstdint>
#include <string>

namespace clprobe {

// "CL_RGBA/CL_FLOAT". A channel order or a data type without a known name is given in hexadecimal.
std::string image_format_name(std::uint32_t order, std::uint32_t type);

}  // namespace clprobe
