#include "watch/needs.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <stdexcept>
#include <tuple>

#include "catalog/image_formats.h"
#include "fit/arguments.h"
#include "fit/fit.h"
#include "fit/language.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/total_needs.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostShapes = 8;

struct ImageType {
  std::uint32_t code;
  const char* name;
  std::vector<Resource> sides;
  bool has_layers = false;
};

const ImageType* image_type_of(std::uint32_t code) {
  using enum Resource;
  static const std::vector<ImageType> types{
      {CL_MEM_OBJECT_IMAGE1D, "CL_MEM_OBJECT_IMAGE1D", {image2d_width}},
      {CL_MEM_OBJECT_IMAGE1D_BUFFER, "CL_MEM_OBJECT_IMAGE1D_BUFFER", {image_buffer}},
      {CL_MEM_OBJECT_IMAGE1D_ARRAY, "CL_MEM_OBJECT_IMAGE1D_ARRAY", {image2d_width}, true},
      {CL_MEM_OBJECT_IMAGE2D, "CL_MEM_OBJECT_IMAGE2D", {image2d_width, image2d_height}},
      {CL_MEM_OBJECT_IMAGE2D_ARRAY,
       "CL_MEM_OBJECT_IMAGE2D_ARRAY",
       {image2d_width, image2d_height},
       true},
      {CL_MEM_OBJECT_IMAGE3D,
       "CL_MEM_OBJECT_IMAGE3D",
       {image3d_width, image3d_height, image3d_depth}}};
  return find_in(types, code, &ImageType::code);
}

// A null buffer was passed as a value, of a pointer's size.
std::uint64_t bytes_of(const RecordedArgument& argument, Launches launches) {
  const PassedAs kind = kind_of(argument);
  const bool is_null = (kind == PassedAs::global || kind == PassedAs::constant) &&
                       argument.figures.passed < layout::Passed::buffer;
  return is_null ? 0 : argument.figures.bytes.*launches;
}

Resource resource_of_image(const RecordedArgument& image) {
  if (image.type.find("write_only") != std::string::npos) return Resource::write_images;
  const bool is_both = image.type.find("read_write") != std::string::npos;
  return is_both ? Resource::read_write_images : Resource::read_images;
}

void add_argument_needs(Needs& needs, const RecordedKernel& kernel, Launches launches,
                        std::uint64_t pointer_bytes) {
  std::map<Resource, std::uint64_t> totals;
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    const RecordedArgument& argument = kernel.arguments[i];
    const PassedAs kind = kind_of(argument);
    totals[Resource::parameter_size] += kind == PassedAs::value     ? argument.figures.bytes.largest
                                        : kind == PassedAs::sampler ? kSamplerBytes
                                                                    : pointer_bytes;
    if (kind == PassedAs::image) ++totals[resource_of_image(argument)];
    if (kind == PassedAs::sampler) ++totals[Resource::samplers];
    if (kind != PassedAs::constant) continue;
    ++totals[Resource::constant_args];
    needs.add({.resource = Resource::constant_buffer,
               .amount = bytes_of(argument, launches),
               .detail = in_argument(i, argument.name)});
  }
  for (const auto& [resource, amount] : totals) needs.add({resource, amount});
}

void add_group_needs(Needs& needs, const layout::KernelEntry& figures, Launches launches) {
  if (figures.largest_group > 0) needs.largest_group = figures.largest_group;
  const layout::Sides& required = figures.required_group;
  if (required[0] > 0) needs.add_group({required.begin(), required.end()}, true);
  if (required[0] == 0) needs.add({Resource::work_group, figures.group.*launches});
  needs.add({Resource::work_item_x, figures.group_sides[0].*launches});
  needs.add({Resource::work_item_y, figures.group_sides[1].*launches});
  needs.add({Resource::work_item_z, figures.group_sides[2].*launches});
}

std::vector<std::string> unknown_needs(const RecordedKernel& kernel) {
  std::vector<std::string> names;
  for (const RecordedArgument& argument : kernel.arguments) {
    const PassedAs kind = kind_of(argument);
    const bool has_size = argument.figures.passed != layout::Passed::pointer &&
                          argument.figures.passed != layout::Passed::nothing;
    if (kind == PassedAs::unknown || (kind == PassedAs::constant && !has_size))
      add_new(names, std::string(name_of(Resource::constant_buffer)));
    if (kind == PassedAs::unknown) add_new(names, std::string(name_of(Resource::constant_args)));
  }
  if (!kernel.local_bytes.value) names.emplace_back(name_of(Resource::local_memory));
  if (!kernel.private_bytes.value) names.emplace_back(name_of(Resource::private_memory));
  return names;
}

// The queries from which programs choose how much of it to ask for.
std::vector<std::uint32_t> queries_for(Resource resource) {
  if (is_of_group(resource)) return {CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES};
  switch (resource) {
    case Resource::local_memory:
      return {CL_DEVICE_LOCAL_MEM_SIZE};
    case Resource::constant_buffer:
      return {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE};
    case Resource::allocation:
    case Resource::total_memory:
      return {CL_DEVICE_MAX_MEM_ALLOC_SIZE, CL_DEVICE_GLOBAL_MEM_SIZE};
    case Resource::image2d_width:
    case Resource::image2d_height:
      return {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT};
    default:
      return {};
  }
}

Needs with_asked_marked(Needs needs, const RecordedDevice& device, bool asked_for_group) {
  for (Need& need : needs.amounts) {
    need.asked = asked_for_group && is_of_group(need.resource);
    for (const std::uint32_t query : queries_for(need.resource))
      need.asked = need.asked || device.asked.contains(query);
  }
  return needs;
}

// `watched` may hold the same kernel of another process.
void merge_kernel(WatchedKernel& watched, const ProcessRecords& records,
                  const RecordedKernel& kernel) {
  constexpr Launches kAll = &layout::Maxima::largest;
  const layout::KernelEntry& figures = kernel.figures;
  Needs needs = with_asked_marked(kernel_needs(records, kernel, kAll),
                                  records.devices[kernel.device], figures.asked_for_group != 0);
  needs.uses = kernel.uses;
  const std::vector<WatchedArgument> arguments = arguments_of(kernel, kAll);
  if (watched.launches == 0) {
    watched = {.device = records.devices[kernel.device].id,
               .build = kernel.build,
               .needs = needs,
               .arguments = arguments};
    if (figures.local_bytes != layout::kUnknown) watched.reported_local_bytes = figures.local_bytes;
    if (figures.private_bytes != layout::kUnknown)
      watched.reported_private_bytes = figures.private_bytes;
  }
  watched.launches += figures.launches;
  merge_needs(watched.needs, needs);
  for (const std::string& name : unknown_needs(kernel)) add_new(watched.not_known, name);
  for (std::size_t i = 0; i < std::min(arguments.size(), watched.arguments.size()); ++i)
    watched.arguments[i].bytes = std::max(watched.arguments[i].bytes, arguments[i].bytes);
  for (const layout::Shape& shape : figures.shapes) {
    if (shape.dimensions > 0) add_new(watched.shapes, shape_of(shape));
  }
  watched.more_shapes =
      watched.more_shapes || figures.more_shapes != 0 || watched.shapes.size() > kMostShapes;
  if (watched.more_shapes) watched.shapes.resize(std::min(watched.shapes.size(), kMostShapes));
}

void add_kernels(const ProcessRecords& records, Watch& watch) {
  std::map<std::tuple<std::size_t, std::optional<std::size_t>, std::string>, std::size_t> index_of;
  for (const RecordedProcess& process : records.processes) {
    for (const RecordedKernel& kernel : process.kernels) {
      if (kernel.figures.launches == 0) continue;
      const auto [entry, is_new] =
          index_of.try_emplace({kernel.device, kernel.build, kernel.name}, watch.kernels.size());
      if (is_new) watch.kernels.emplace_back();
      merge_kernel(watch.kernels[entry->second], records, kernel);
    }
  }
}

void add_failed_calls(const ProcessRecords& records, Watch& watch) {
  using Index = std::optional<std::uint64_t>;
  std::map<std::tuple<std::string, std::int32_t, std::string, Index, Index>, std::size_t> index_of;
  for (const RecordedProcess& process : records.processes) {
    for (const RecordedCall& failure : process.failures) {
      const FailedCall& one = failure.call;
      const auto [entry, is_new] = index_of.try_emplace(
          {one.call, one.code, one.kernel, one.build, one.argument}, watch.failed_calls.size());
      if (is_new) {
        watch.failed_calls.push_back(placed_call(records, failure));
      } else {
        watch.failed_calls[entry->second].count += one.count;
      }
    }
  }
}

}  // namespace

const Device& device_with_id(const Report& report, const std::string& id) {
  for (const Device* device : report.devices()) {
    if (device->id == id) return *device;
  }
  throw std::logic_error("no device " + id);
}

PassedAs kind_of(const RecordedArgument& argument) {
  const layout::Passed passed = argument.figures.passed;
  if (passed == layout::Passed::image) return PassedAs::image;
  if (passed == layout::Passed::sampler) return PassedAs::sampler;
  for (const std::string& word : split(argument.type, " *")) {
    const auto kind = from_name<PassedAs>(word.starts_with("__") ? word.substr(2) : word);
    if (kind == PassedAs::global || kind == PassedAs::constant || kind == PassedAs::local) {
      return *kind;
    }
  }
  if (passed == layout::Passed::value || passed == layout::Passed::nothing) return PassedAs::value;
  // A null buffer is passed as local memory of a pointer's size would be.
  const bool is_local =
      passed == layout::Passed::null && argument.figures.bytes.largest != sizeof(void*);
  return is_local ? PassedAs::local : PassedAs::unknown;
}

std::vector<WatchedArgument> arguments_of(const RecordedKernel& kernel, Launches launches) {
  return transformed(kernel.arguments, [&](const RecordedArgument& one) {
    return WatchedArgument{one.name, kind_of(one), bytes_of(one, launches)};
  });
}

LaunchShape shape_of(const layout::Shape& shape) {
  LaunchShape sides;
  for (std::size_t i = 0; i < std::min<layout::Count>(shape.dimensions, 3); ++i) {
    sides.global.push_back(shape.global[i]);
    if (shape.local[0] > 0) sides.local.push_back(shape.local[i]);
  }
  return sides;
}

std::string in_argument(std::size_t index, const std::string& name) {
  return fmt::format("in argument {}{}", index, name.empty() ? "" : " (" + name + ")");
}

Needs kernel_needs(const ProcessRecords& records, const RecordedKernel& kernel, Launches launches) {
  const Properties& device = records.devices[kernel.device].properties;
  Needs needs{kernel.name};
  needs.add({Resource::local_memory,
             kernel.local_bytes.value.value_or(0) + kernel.figures.local_arguments.*launches,
             kernel.local_bytes.estimate && kernel.local_bytes.value > 0U});
  needs.add({Resource::private_memory, kernel.private_bytes.value.value_or(0), true});
  add_argument_needs(needs, kernel, launches,
                     device.number("CL_DEVICE_ADDRESS_BITS").value_or(64) / 8);
  add_group_needs(needs, kernel.figures, launches);
  return needs;
}

Needs device_needs(const RecordedDevice& device) {
  Needs needs;
  for (const layout::DeviceEntry& use : device.uses) {
    needs.add({Resource::allocation, use.largest_allocation, use.shares_context != 0});
    needs.add({Resource::total_memory, use.peak, true});  // a driver may keep some on the host
  }
  for (const layout::ImageEntry& image : device.images) {
    const ImageType* type = image_type_of(image.type);
    if (type == nullptr) continue;
    for (std::size_t i = 0; i < type->sides.size(); ++i)
      needs.add({type->sides[i], image.largest[i]});
    if (type->has_layers) needs.add({Resource::image_array, image.layers});
    const char* access = image.access == CL_MEM_READ_ONLY    ? "CL_MEM_READ_ONLY"
                         : image.access == CL_MEM_WRITE_ONLY ? "CL_MEM_WRITE_ONLY"
                                                             : "CL_MEM_READ_WRITE";
    add_new(needs.images, {type->name, access, image_format_name(image.order, image.data_type)});
  }
  return needs;
}

FailedCall placed_call(const ProcessRecords& records, const RecordedCall& call) {
  FailedCall placed = call.call;
  if (call.device) placed.device = records.devices[*call.device].id;
  return placed;
}

void add_needs(const ProcessRecords& records, bool with_source, Watch& watch) {
  for (const RecordedDevice& device : records.devices) {
    Needs needs = with_asked_marked(device_needs(device), device, false);
    needs.uses.assign(records.calls.begin(), records.calls.end());
    watch.devices.push_back({device.id, std::move(needs)});
  }
  for (const RecordedBuild& build : records.builds) {
    WatchedBuild& watched = watch.builds.emplace_back(WatchedBuild{
        records.devices[build.device].id, build.origin, build.options, build.built, build.needs});
    watched.needs.language = language_of(build.options);
    if (with_source && !build.source.empty()) watched.source = build.source;
    if (build.built && !build.knows_extensions) watched.not_known = {"extensions"};
  }
  add_kernels(records, watch);
  add_failed_calls(records, watch);
}

}  // namespace clprobe
