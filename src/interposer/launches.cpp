// Which launches have finished is known only from what the program itself waits for.

#include <algorithm>

#include "interposer/queries.h"
#include "interposer/recorder.h"

namespace clprobe::interposer {
namespace {

// A program may make a queue for each launch, and never wait for one.
constexpr std::size_t kMostOpenLaunches = 512;

void note_shape(layout::KernelEntry& kernel, const layout::Shape& shape) {
  if (shape == kernel.last_shape) return;
  kernel.last_shape = shape;
  for (layout::Shape& known : kernel.shapes) {
    if (known.dimensions == 0) known = shape;
    if (known == shape) return;
  }
  kernel.more_shapes = true;
}

bool is_local(const layout::ArgumentEntry& argument, layout::Count bytes) {
  if (argument.space != 0) return argument.space == CL_KERNEL_ARG_ADDRESS_LOCAL;
  // A null buffer is passed in the same way.
  return argument.passed == layout::Passed::null && bytes != sizeof(void*);
}

}  // namespace

void Recorder::add_queue(cl_command_queue handle) {
  const auto ask = REAL(clGetCommandQueueInfo);
  layout::DeviceEntry* device =
      device_entry(value_of<cl_device_id>(nullptr, ask, handle, CL_QUEUE_DEVICE));
  const auto properties =
      value_of<cl_command_queue_properties>(0, ask, handle, CL_QUEUE_PROPERTIES);
  if (device == nullptr) return;
  const Lock lock(*this);
  Object& queue = replace(handle);
  queue.device = device;
  queue.in_order = (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0;
}

// For a queue or a kernel that came from an extension's function, or from before a fork.
void Recorder::add_unseen(cl_command_queue queue, cl_kernel handle) {
  const auto device_of_queue = [&]() -> layout::DeviceEntry* {
    const Lock lock(*this);
    const Object* known = find(queue);
    return known == nullptr ? nullptr : known->device;
  };
  if (device_of_queue() == nullptr) add_queue(queue);
  layout::DeviceEntry* device = device_of_queue();
  const std::string name = text_of(REAL(clGetKernelInfo), handle, CL_KERNEL_FUNCTION_NAME);
  if (device == nullptr || name.empty()) return;
  const auto has_entry = [&] {
    const Lock lock(*this);
    const std::vector<layout::KernelEntry*>& known = objects_[handle].kernels;
    return std::any_of(known.begin(), known.end(),
                       [&](const auto* one) { return one->device == file_.ref_of(device); });
  };
  if (has_entry()) return;
  layout::KernelEntry* entry = kernel_entry(handle, name, device, nullptr, false);
  const Lock lock(*this);
  if (entry != nullptr) objects_[handle].kernels.push_back(entry);
}

std::vector<Recorder::OpenLaunch>::iterator Recorder::find_open(const layout::KernelEntry* kernel,
                                                                cl_command_queue queue) {
  return std::find_if(open_.begin(), open_.end(), [&](const OpenLaunch& open) {
    return open.kernel == kernel && open.queue == queue;
  });
}

bool Recorder::try_launch(cl_command_queue queue, cl_kernel handle, const layout::Shape& shape,
                          layout::Subject& subject) {
  const Object* on = find(queue);
  const Object* object = find(handle);
  if (on == nullptr || object == nullptr) return false;
  const layout::Ref device = file_.ref_of(on->device);
  const auto entry = std::find_if(object->kernels.begin(), object->kernels.end(),
                                  [&](const auto* one) { return one->device == device; });
  if (entry == object->kernels.end()) return false;
  layout::KernelEntry& kernel = **entry;
  subject = {.device = device, .kernel = file_.ref_of(&kernel)};

  const auto note = [is_first = kernel.open_queues == 0](layout::Maxima& maxima,
                                                         layout::Count size) {
    maxima.largest = std::max(maxima.largest, size);
    maxima.open = is_first ? size : std::max(maxima.open, size);
  };
  auto* arguments = file_.at<layout::ArgumentEntry>(kernel.arguments);
  layout::Count local_bytes = 0;
  for (std::size_t i = 0; i < kernel.argument_count && i < object->arguments.size(); ++i) {
    const Setting& setting = object->arguments[i];
    // A pointer that is null in one launch may be a buffer in another.
    arguments[i].passed = std::max(arguments[i].passed, setting.passed);
    note(arguments[i].bytes, setting.bytes);
    if (is_local(arguments[i], setting.bytes)) local_bytes += setting.bytes;
  }
  note(kernel.local_arguments, local_bytes);
  layout::Count items = 1;
  for (std::size_t i = 0; i < shape.local.size(); ++i) {
    note(kernel.group_sides[i], shape.local[i]);
    if (i < shape.dimensions && __builtin_mul_overflow(items, shape.local[i], &items))
      items = layout::kUnknown;
  }
  note(kernel.group, items);
  note_shape(kernel, shape);
  ++kernel.launches;
  kernel.last_launch = launches_ + 1;

  auto open = find_open(&kernel, queue);
  if (open == open_.end()) {
    ++kernel.open_queues;
    if (open_.size() == kMostOpenLaunches) {
      close(open_.front(), false);
      open_.erase(open_.begin());
    }
    open = open_.insert(open_.end(), {&kernel, queue});
  }
  ++open->in_call;
  return true;
}

void Recorder::start_launch(cl_command_queue queue, cl_kernel handle, const layout::Shape& shape,
                            layout::Subject& subject) {
  if (queue == nullptr || handle == nullptr) return;
  {
    const Lock lock(*this);
    if (try_launch(queue, handle, shape, subject)) return;
  }
  add_unseen(queue, handle);
  const Lock lock(*this);
  try_launch(queue, handle, shape, subject);
}

void Recorder::end_launch(cl_command_queue queue, const layout::Subject& subject, bool accepted) {
  if (subject.kernel == 0) return;
  const Lock lock(*this);
  const auto open = find_open(file_.at<layout::KernelEntry>(subject.kernel), queue);
  if (open == open_.end() || open->in_call == 0) return;
  --open->in_call;
  if (accepted) {
    open->last = launches_.load(std::memory_order_relaxed) + 1;
    launches_.store(open->last, std::memory_order_release);
    return;
  }
  open->was_refused = true;
  if (open->last > 0 || open->in_call > 0) return;
  close(*open, false);
  open_.erase(open);
}

void Recorder::close(const OpenLaunch& open, bool finished) {
  layout::KernelEntry& kernel = *open.kernel;
  const bool is_proof = finished && !open.was_refused;
  if (--kernel.open_queues > 0) {
    for (OpenLaunch& other : open_) other.was_refused |= !is_proof && other.kernel == &kernel;
    return;
  }
  if (!is_proof) return;
  kernel.has_finished = true;
  const auto prove = [](layout::Maxima& maxima) {
    maxima.finished = std::max(maxima.finished, maxima.open);
  };
  auto* arguments = file_.at<layout::ArgumentEntry>(kernel.arguments);
  for (std::size_t i = 0; i < kernel.argument_count; ++i) prove(arguments[i].bytes);
  prove(kernel.local_arguments);
  prove(kernel.group);
  std::for_each(kernel.group_sides.begin(), kernel.group_sides.end(), prove);
}

void Recorder::close_up_to(const QueuePosition& position, bool whole) {
  if (open_.empty()) return;
  const Object* queue = find(position.queue);
  if (!whole && (queue == nullptr || !queue->in_order)) return;
  std::erase_if(open_, [&](const OpenLaunch& open) {
    if (open.queue != position.queue || open.in_call > 0 || open.last > position.launch)
      return false;
    close(open, true);
    return true;
  });
}

void Recorder::reach(const QueuePosition& position, bool whole) {
  const Lock lock(*this);
  close_up_to(position, whole);
}

std::pair<cl_event, QueuePosition>& Recorder::event_slot(cl_event event) {
  return events_[reinterpret_cast<std::uintptr_t>(event) % events_.size()];
}

void Recorder::add_event(cl_event event, const QueuePosition& position) {
  const Lock lock(*this);
  event_slot(event) = {event, position};
}

void Recorder::reach_events(std::span<const cl_event> events) {
  const Lock lock(*this);
  for (cl_event event : events) {
    const auto& [known, position] = event_slot(event);
    if (known == event) close_up_to(position, false);
  }
}

}  // namespace clprobe::interposer
