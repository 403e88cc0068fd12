#include "fit/resources.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/units.h"

namespace clprobe {
namespace {

// clang-format off
constexpr ResourceInfo kResources[] = {
  {Resource::local_memory, "local-memory", "bytes", "of local memory",
   "local-static local-memory", "LOCAL_MEM_SIZE", 32 * kKiB},
  {Resource::private_memory, "private-memory", "bytes", "of private memory for each work-item",
   "private-memory"},
  {Resource::constant_args, "constant-args", "arguments", "in __constant",
   "constant-args", "MAX_CONSTANT_ARGS", 8},
  {Resource::constant_buffer, "constant-buffer", "bytes", "in one __constant buffer",
   "constant-buffer", "MAX_CONSTANT_BUFFER_SIZE", 64 * kKiB},
  {Resource::constant_data, "constant-data", "bytes", "for its __constant tables",
   "constant-program", "MAX_CONSTANT_BUFFER_SIZE", 64 * kKiB},
  {Resource::parameter_size, "parameter-size", "bytes", "for its arguments",
   "parameter-size", "MAX_PARAMETER_SIZE", kKiB},
  {Resource::read_images, "image-args", "images", "to read",
   "read-images", "MAX_READ_IMAGE_ARGS", 128},
  {Resource::write_images, "image-args", "images", "to write",
   "write-images", "MAX_WRITE_IMAGE_ARGS", 8},
  {Resource::read_write_images, "image-args", "images", "to both read and write",
   "", "MAX_READ_WRITE_IMAGE_ARGS"},
  {Resource::samplers, "samplers", "samplers", "in one kernel", "samplers", "MAX_SAMPLERS", 16},
  {Resource::work_group, "work-group", "work-items", "in a group",
   "work-group", "MAX_WORK_GROUP_SIZE"},
  {Resource::required_group, "work-group", "work-items", "in a group",
   "work-group", "MAX_WORK_GROUP_SIZE", 1},
  {Resource::work_item_x, "work-group", "work-items", "along x",
   "work-item-x", "MAX_WORK_ITEM_SIZES", 0, 0},
  {Resource::work_item_y, "work-group", "work-items", "along y",
   "work-item-y", "MAX_WORK_ITEM_SIZES", 0, 1},
  {Resource::work_item_z, "work-group", "work-items", "along z",
   "work-item-z", "MAX_WORK_ITEM_SIZES", 0, 2},
  {Resource::allocation, "allocation", "bytes", "in one allocation",
   "allocation", "MAX_MEM_ALLOC_SIZE", 128 * kMiB},
  {Resource::total_memory, "total-memory", "bytes", "of memory at once",
   "total-memory", "GLOBAL_MEM_SIZE"},
  {Resource::image2d_width, "image-size", "pixels", "for an image's width",
   "image2d-width", "IMAGE2D_MAX_WIDTH", 8192},
  {Resource::image2d_height, "image-size", "pixels", "for an image's height",
   "image2d-height", "IMAGE2D_MAX_HEIGHT", 8192},
  {Resource::image3d_width, "image-size", "pixels", "for a 3D image's width",
   "image3d-width", "IMAGE3D_MAX_WIDTH", 2048},
  {Resource::image3d_height, "image-size", "pixels", "for a 3D image's height",
   "image3d-height", "IMAGE3D_MAX_HEIGHT", 2048},
  {Resource::image3d_depth, "image-size", "pixels", "for a 3D image's depth",
   "image3d-depth", "IMAGE3D_MAX_DEPTH", 2048},
  {Resource::image_array, "image-size", "images", "in an array",
   "image-array", "IMAGE_MAX_ARRAY_SIZE", 2048},
  {Resource::image_buffer, "image-size", "pixels", "in a buffer image",
   "image-buffer", "IMAGE_MAX_BUFFER_SIZE", 65536},
};
// clang-format on
static_assert(std::size(kResources) == names_of(Resource{}).size());

}  // namespace

std::span<const ResourceInfo> resource_infos() { return kResources; }

const ResourceInfo& info_of(Resource resource) {
  return *std::find_if(std::begin(kResources), std::end(kResources),
                       [&](const ResourceInfo& info) { return info.resource == resource; });
}

std::string need_text(const Need& need) {
  const ResourceInfo& info = info_of(need.resource);
  const std::string amount = fmt::format("{} {}{}{}", quantity(need.amount, info.unit), info.what,
                                         need.detail.empty() ? "" : " ", need.detail);
  if (!need.estimate) return "It needs " + amount;
  return fmt::format("It needs about {} (an estimate{}{})", amount,
                     need.from.empty() ? "" : " from ", need.from);
}

}  // namespace clprobe
