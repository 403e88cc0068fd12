#include <algorithm>

#include "interposer/queries.h"
#include "interposer/recorder.h"

namespace clprobe::interposer {

void Recorder::ask_for_memory(cl_context context, std::size_t bytes, layout::Subject& subject) {
  subject.bytes = bytes;
  layout::DeviceEntry* device = device_entry(context);
  if (device == nullptr) return;
  const Lock lock(*this);
  subject.device = file_.ref_of(device);
  device->largest_allocation = std::max<layout::Count>(device->largest_allocation, bytes);
}

void Recorder::ask_for_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             const cl_image_desc* shape, layout::Subject& subject) {
  subject.device = file_.ref_of(device_entry(context));
  if (subject.device == 0 || format == nullptr || shape == nullptr) return;
  const auto access = static_cast<std::uint32_t>(flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY));
  const layout::ImageEntry wanted{.device = subject.device,
                                  .type = shape->image_type,
                                  .access = access,
                                  .order = format->image_channel_order,
                                  .data_type = format->image_channel_data_type};
  const Lock lock(*this);
  layout::ImageEntry*& image =
      images_[{wanted.device, wanted.type, access, wanted.order, wanted.data_type}];
  if (image == nullptr) image = file_.add(file_.header().images, wanted);
  if (image == nullptr) return;
  const layout::Sides sides{shape->image_width, shape->image_height, shape->image_depth};
  for (std::size_t i = 0; i < sides.size(); ++i)
    image->largest[i] = std::max(image->largest[i], sides[i]);
  image->layers = std::max<layout::Count>(image->layers, shape->image_array_size);
}

void Recorder::hold(const void* handle, Setting as_argument, const void* parent,
                    layout::Ref device) {
  Object& object = replace(handle);
  object.as_argument = as_argument;
  object.serial = ++serials_;
  if (Object* whole = find(parent)) {
    ++whole->references;
    object.parent = parent;
  }
  if (parent != nullptr || device == 0) return;
  layout::DeviceEntry& entry = *(object.device = file_.at<layout::DeviceEntry>(device));
  object.held = as_argument.bytes;
  entry.held += object.held;
  entry.peak = std::max(entry.peak, entry.held);
  entry.largest_allocation = std::max(entry.largest_allocation, object.held);
}

void Recorder::add_buffer(const void* handle, const layout::Subject& subject) {
  const Lock lock(*this);
  hold(handle, {layout::Passed::buffer, subject.bytes}, nullptr, subject.device);
}

void Recorder::add_memory_object(cl_mem handle, const layout::Subject& subject) {
  const auto ask = REAL(clGetMemObjectInfo);
  const auto type = value_of<cl_mem_object_type>(CL_MEM_OBJECT_BUFFER, ask, handle, CL_MEM_TYPE);
  const auto bytes = value_of<std::size_t>(0, ask, handle, CL_MEM_SIZE);
  auto* const parent = value_of<cl_mem>(nullptr, ask, handle, CL_MEM_ASSOCIATED_MEMOBJECT);
  const bool is_image = type != CL_MEM_OBJECT_BUFFER && type != CL_MEM_OBJECT_PIPE;
  const Lock lock(*this);
  hold(handle, {is_image ? layout::Passed::image : layout::Passed::buffer, bytes}, parent,
       subject.device);
}

void Recorder::add_sampler(cl_sampler handle) {
  const Lock lock(*this);
  hold(handle, {layout::Passed::sampler}, nullptr, 0);
}

}  // namespace clprobe::interposer
