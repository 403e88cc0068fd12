#include "catalog/image_formats.h"

#include <fmt/format.h>

#include "catalog/constants.h"
#include "model/lists.h"

namespace clprobe {
namespace {

// Channel orders and data types share one range of numbers.
constexpr Constant kChannelNames[] = {
    {0x10B0, "CL_R"},
    {0x10B1, "CL_A"},
    {0x10B2, "CL_RG"},
    {0x10B3, "CL_RA"},
    {0x10B4, "CL_RGB"},
    {0x10B5, "CL_RGBA"},
    {0x10B6, "CL_BGRA"},
    {0x10B7, "CL_ARGB"},
    {0x10B8, "CL_INTENSITY"},
    {0x10B9, "CL_LUMINANCE"},
    {0x10BA, "CL_Rx"},
    {0x10BB, "CL_RGx"},
    {0x10BC, "CL_RGBx"},
    {0x10BD, "CL_DEPTH"},
    {0x10BF, "CL_sRGB"},
    {0x10C0, "CL_sRGBx"},
    {0x10C1, "CL_sRGBA"},
    {0x10C2, "CL_sBGRA"},
    {0x10C3, "CL_ABGR"},
    {0x10D0, "CL_SNORM_INT8"},
    {0x10D1, "CL_SNORM_INT16"},
    {0x10D2, "CL_UNORM_INT8"},
    {0x10D3, "CL_UNORM_INT16"},
    {0x10D4, "CL_UNORM_SHORT_565"},
    {0x10D5, "CL_UNORM_SHORT_555"},
    {0x10D6, "CL_UNORM_INT_101010"},
    {0x10D7, "CL_SIGNED_INT8"},
    {0x10D8, "CL_SIGNED_INT16"},
    {0x10D9, "CL_SIGNED_INT32"},
    {0x10DA, "CL_UNSIGNED_INT8"},
    {0x10DB, "CL_UNSIGNED_INT16"},
    {0x10DC, "CL_UNSIGNED_INT32"},
    {0x10DD, "CL_HALF_FLOAT"},
    {0x10DE, "CL_FLOAT"},
    {0x10E0, "CL_UNORM_INT_101010_2"},
    {0x10E1, "CL_UNORM_INT10X6_EXT"},
    {0x10E3, "CL_UNSIGNED_INT_RAW10_EXT"},
    {0x10E4, "CL_UNSIGNED_INT_RAW12_EXT"},
    {0x10E5, "CL_UNORM_INT_2_101010_EXT"},
    {0x10E6, "CL_UNSIGNED_INT10X6_EXT"},
    {0x10E7, "CL_UNSIGNED_INT12X4_EXT"},
    {0x10E8, "CL_UNSIGNED_INT14X2_EXT"},
    {0x10E9, "CL_UNORM_INT12X4_EXT"},
    {0x10EA, "CL_UNORM_INT14X2_EXT"},
    {0x4076, "CL_YUYV_INTEL"},
    {0x4077, "CL_UYVY_INTEL"},
    {0x4078, "CL_YVYU_INTEL"},
    {0x4079, "CL_VYUY_INTEL"},
    {0x40D0, "CL_NV21_IMG"},
    {0x40D1, "CL_YV12_IMG"},
    {0x410E, "CL_NV12_INTEL"},
};

std::string channel_name(std::uint32_t value) {
  const Constant* known = find_in(kChannelNames, value, &Constant::value);
  return known != nullptr ? std::string(known->name) : fmt::format("{:#x}", value);
}

}  // namespace

std::string image_format_name(std::uint32_t order, std::uint32_t type) {
  return channel_name(order) + "/" + channel_name(type);
}

}  // namespace clprobe
