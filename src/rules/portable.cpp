#include "rules/portable.h"

#include <optional>
#include <string_view>

#include "catalog/properties.h"
#include "model/text.h"

namespace clprobe {
namespace {

struct SharedLimit {
  std::string_view property;
  std::string_view probes;  // those that test it
  bool needs_images = false;
  std::size_t element = 0;
  std::string_view label;  // empty for the property's own
};

constexpr SharedLimit kSharedLimits[] = {
    {"CL_DEVICE_GLOBAL_MEM_SIZE"},
    {"CL_DEVICE_MAX_MEM_ALLOC_SIZE", "allocation"},
    {"CL_DEVICE_LOCAL_MEM_SIZE", "local-memory local-static"},
    {"CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", "constant-buffer"},
    {"CL_DEVICE_MAX_CONSTANT_ARGS", "constant-args"},
    {"CL_DEVICE_MAX_PARAMETER_SIZE", "parameter-size"},
    {"CL_DEVICE_MAX_WORK_GROUP_SIZE", "work-group"},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", "work-item-x", false, 0, "Max work-items in x"},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", "work-item-y", false, 1, "Max work-items in y"},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", "work-item-z", false, 2, "Max work-items in z"},
    {"CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", "global-variable"},
    {"CL_DEVICE_IMAGE2D_MAX_WIDTH", "image2d-width", true},
    {"CL_DEVICE_IMAGE2D_MAX_HEIGHT", "image2d-height", true},
    {"CL_DEVICE_IMAGE3D_MAX_WIDTH", "image3d-width", true},
    {"CL_DEVICE_IMAGE3D_MAX_HEIGHT", "image3d-height", true},
    {"CL_DEVICE_IMAGE3D_MAX_DEPTH", "image3d-depth", true},
    {"CL_DEVICE_IMAGE_MAX_BUFFER_SIZE", "image-buffer", true},
    {"CL_DEVICE_IMAGE_MAX_ARRAY_SIZE", "image-array", true},
    {"CL_DEVICE_MAX_READ_IMAGE_ARGS", "read-images", true},
    {"CL_DEVICE_MAX_WRITE_IMAGE_ARGS", "write-images", true},
    {"CL_DEVICE_MAX_SAMPLERS", "samplers", true},
};

// A device without images, or of a version before the query, allows nothing.
std::optional<std::uint64_t> reported_figure(const SharedLimit& limit, const Properties& device) {
  if (limit.needs_images && device.flag("CL_DEVICE_IMAGE_SUPPORT") == false) return 0;
  if (const auto list = device.numbers(limit.property)) {
    return limit.element < list->size() ? std::optional((*list)[limit.element]) : std::nullopt;
  }
  if (const auto number = device.number(limit.property)) return number;
  if (opencl_version(device) && !is_available(*find_property(limit.property), device)) return 0;
  return std::nullopt;
}

struct SafeFigure {
  std::optional<std::uint64_t> value;
  bool measured = false;
  bool tried = false;
};

SafeFigure safe_figure(const SharedLimit& limit, const Device& device, Evidence evidence) {
  SafeFigure figure{reported_figure(limit, device.properties)};
  for (const std::string& probe : split(limit.probes)) {
    const LimitResult* result = device.limit(probe);
    if (result == nullptr) continue;
    const bool failed = result->verdict == Verdict::below || result->verdict == Verdict::broken;
    const bool was_seen = result->works && result->verdict != Verdict::inconclusive;
    figure.tried = figure.tried || failed || was_seen;
    if (!failed && !(was_seen && evidence == Evidence::seen)) continue;
    const std::uint64_t works = result->works.value_or(0);
    if (!figure.value || works < *figure.value) figure = {works, true, true};
  }
  return figure;
}

PortableLimit smallest_of(const SharedLimit& limit, const std::vector<const Device*>& devices,
                          Evidence evidence) {
  const PropertyInfo& info = *find_property(limit.property);
  PortableLimit smallest{std::string(info.name), limit.element,
                         std::string(limit.label.empty() ? info.label : limit.label),
                         std::string(info.unit)};
  for (std::size_t index = 0; index < devices.size(); ++index) {
    const SafeFigure figure = safe_figure(limit, *devices[index], evidence);
    if (!figure.tried) smallest.untried_on.push_back(index);
    if (!figure.value) {
      smallest.unknown_on.push_back(index);
    } else if (smallest.set_by.empty() || *figure.value < smallest.value) {
      smallest.value = *figure.value;
      smallest.measured = figure.measured;
      smallest.set_by = {index};
    } else if (*figure.value == smallest.value) {
      smallest.measured = smallest.measured || figure.measured;
      smallest.set_by.push_back(index);
    }
  }
  return smallest;
}

}  // namespace

std::vector<PortableLimit> portable_limits(const std::vector<const Device*>& devices,
                                           Evidence evidence) {
  std::vector<PortableLimit> limits;
  for (const SharedLimit& limit : kSharedLimits) {
    PortableLimit smallest = smallest_of(limit, devices, evidence);
    if (!smallest.set_by.empty()) limits.push_back(std::move(smallest));
  }
  return limits;
}

}  // namespace clprobe
