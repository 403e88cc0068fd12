#include "fit/resources.h"

#include <fmt/format.h>

#include <set>
#include <utility>

#include "cases/registry.h"
#include "catalog/minimums.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

// Reports list figures in this order. A probe names its own property and unit, so only the row
// without a probe does that here.
// clang-format off
std::vector<ResourceInfo> limit_rows() { return {
  {Resource::total_memory, "total-memory", "of memory at once", "total-memory"},
  {Resource::allocation, "allocation", "in one allocation", "allocation"},
  {Resource::local_memory, "local-memory", "of local memory", "local-static local-memory"},
  {Resource::private_memory, "private-memory", "of private memory for each work-item",
   "private-memory"},
  {Resource::constant_buffer, "constant-buffer", "in one __constant buffer", "constant-buffer"},
  {Resource::constant_data, "constant-data", "for its __constant tables", "constant-program"},
  {Resource::constant_args, "constant-args", "in __constant", "constant-args"},
  {Resource::parameter_size, "parameter-size", "for its arguments", "parameter-size"},
  {Resource::work_group, "work-group", "in a group", "work-group"},
  {Resource::required_group, "work-group", "in a group", "work-group"},
  {Resource::work_item_x, "work-group", "along x", "work-item-x"},
  {Resource::work_item_y, "work-group", "along y", "work-item-y"},
  {Resource::work_item_z, "work-group", "along z", "work-item-z"},
  {std::nullopt, "", "", "global-variable"},
  {Resource::image2d_width, "image-size", "for an image's width", "image2d-width"},
  {Resource::image2d_height, "image-size", "for an image's height", "image2d-height"},
  {Resource::image3d_width, "image-size", "for a 3D image's width", "image3d-width"},
  {Resource::image3d_height, "image-size", "for a 3D image's height", "image3d-height"},
  {Resource::image3d_depth, "image-size", "for a 3D image's depth", "image3d-depth"},
  {Resource::image_buffer, "image-size", "in a buffer image", "image-buffer"},
  {Resource::image_array, "image-size", "in an array", "image-array"},
  {Resource::read_images, "image-args", "to read", "read-images"},
  {Resource::write_images, "image-args", "to write", "write-images"},
  {Resource::read_write_images, "image-args", "to both read and write", "",
   {{.id = "read-write-images", .query = "CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", .unit = "images"}}},
  {Resource::samplers, "samplers", "in one kernel", "samplers"},
}; }
// clang-format on

ResourceInfo completed(ResourceInfo info) {
  for (const std::string& id : split(info.probes)) info.probe_infos.push_back(*known_probe(id));
  info.property = info.probe_infos.front().query;
  info.element = info.probe_infos.front().element;
  info.unit = info.probe_infos.front().unit;
  // A launch can choose its group to suit the device.
  const Minimum* minimum = find_minimum(info.property);
  if (minimum != nullptr && info.resource != Resource::work_group)
    info.minimum = minimum->figure({1, 2}, true);
  return info;
}

}  // namespace

const ProbeInfo* known_probe(std::string_view id) {
  for (const LimitProbe& probe : limit_probes()) {
    if (probe.info.id == id) return &probe.info;
  }
  const FeatureProbe* feature = find_feature_probe(id);
  return feature != nullptr ? &feature->info : nullptr;
}

std::span<const ResourceInfo> resource_infos() {
  static const std::vector<ResourceInfo> infos = transformed(limit_rows(), completed);
  return infos;
}

std::vector<const ResourceInfo*> reported_limits() {
  std::vector<const ResourceInfo*> limits;
  std::set<std::pair<std::string_view, std::size_t>> seen;
  for (const ResourceInfo& info : resource_infos()) {
    if (!info.property.empty() && seen.emplace(info.property, info.element).second)
      limits.push_back(&info);
  }
  return limits;
}

const ResourceInfo& info_of(Resource resource) {
  const std::span<const ResourceInfo> infos = resource_infos();
  return *find_in(infos, resource, &ResourceInfo::resource);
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
