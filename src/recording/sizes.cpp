#include "recording/sizes.h"

#include <CL/cl.h>

#include <array>

#include "model/lists.h"
#include "recording/soundness.h"

namespace clprobe {
namespace {

std::uint64_t channel_count(std::uint32_t order) {
  if (contains(std::array<std::uint32_t, 5>{CL_R, CL_A, CL_INTENSITY, CL_LUMINANCE, CL_DEPTH},
               order)) {
    return 1;
  }
  if (order == CL_RG || order == CL_RA) return 2;
  if (order == CL_sRGB) return 3;
  constexpr std::array<std::uint32_t, 6> kOfFour{CL_RGBA, CL_BGRA,  CL_ARGB,
                                                 CL_ABGR, CL_sRGBA, CL_sBGRA};
  return contains(kOfFour, order) ? 4 : 0;
}

// Zero for an unknown format.
std::uint64_t pixel_bytes(const SavedImage& image) {
  const std::uint64_t channels = channel_count(image.channel_order);
  const bool is_packed = image.channel_order == CL_RGB || image.channel_order == CL_RGBx;
  switch (image.channel_type) {
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8:
      return channels;
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT:
      return 2 * channels;
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT:
      return 4 * channels;
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555:
      return is_packed ? 2 : 0;
    case CL_UNORM_INT_101010:
      return is_packed ? 4 : 0;
    case CL_UNORM_INT_101010_2:
      return channels == 4 ? 4 : 0;
    default:
      return 0;
  }
}

}  // namespace

std::optional<std::uint64_t> product_within(const std::vector<std::uint64_t>& factors,
                                            std::uint64_t most) {
  std::uint64_t product = 1;
  for (const std::uint64_t factor : factors) {
    if (factor == 0 || factor > most / product) return std::nullopt;
    product *= factor;
  }
  return product;
}

std::optional<std::uint64_t> image_bytes(const SavedImage& image) {
  const bool has_depth = image.type == CL_MEM_OBJECT_IMAGE3D;
  const bool has_layers =
      image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY || image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  const bool has_height =
      has_depth || image.type == CL_MEM_OBJECT_IMAGE2D || image.type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  if (image.type < CL_MEM_OBJECT_IMAGE2D || image.type > CL_MEM_OBJECT_IMAGE1D_BUFFER ||
      (!has_height && image.height != 1) || (!has_depth && image.depth != 1) ||
      (!has_layers && image.array_size != 1)) {
    return std::nullopt;
  }
  return product_within(
      {pixel_bytes(image), image.width, image.height, image.depth, image.array_size},
      kLargestRecording);
}

}  // namespace clprobe
