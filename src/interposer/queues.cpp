// What a launch that is saved may have to wait for: the commands of every queue in its context.

#include <chrono>
#include <memory>
#include <utility>

#include "interposer/queries.h"
#include "interposer/saver.h"

namespace clprobe::interposer {
namespace {

cl_context context_of(cl_command_queue queue) {
  return value_of<cl_context>(nullptr, REAL(clGetCommandQueueInfo), queue, CL_QUEUE_CONTEXT);
}

// It completes after all that is in the queue, in order or not. Null if it is refused.
cl_event marker_on(cl_command_queue queue) {
  cl_event marker = nullptr;
  const auto enqueue = REAL(clEnqueueMarker);
  return enqueue != nullptr && enqueue(queue, &marker) == CL_SUCCESS ? marker : nullptr;
}

}  // namespace

void Saver::add_queue(cl_command_queue queue) {
  const auto properties = value_of<cl_command_queue_properties>(0, REAL(clGetCommandQueueInfo),
                                                                queue, CL_QUEUE_PROPERTIES);
  if ((properties & CL_QUEUE_ON_DEVICE) != 0) has_device_queue_ = true;
  auto* const context = context_of(queue);
  if (context == nullptr || (properties & CL_QUEUE_ON_DEVICE) != 0) return;
  const Recorder::Lock lock(recorder_);
  queues_[queue] = {context};
}

void Saver::retain_queue(cl_command_queue queue) {
  const Recorder::Lock lock(recorder_);
  if (const auto known = queues_.find(queue); known != queues_.end()) ++known->second.references;
}

// Its commands go on after it is released, and only a marker can tell when they are done.
cl_int Saver::release_queue(cl_command_queue queue, decltype(&::clReleaseCommandQueue) release) {
  Queue last;
  {
    const Recorder::Lock lock(recorder_);
    const auto known = queues_.find(queue);
    if (known != queues_.end() && --known->second.references == 0)
      last = queues_.extract(known).mapped();
  }
  cl_event marker = last.is_busy ? marker_on(queue) : nullptr;
  const cl_int code = release(queue);
  if (marker == nullptr) return code;
  // A marker that we keep keeps its context alive, and most queues are idle by now.
  if (gate_.obstacle() == nullptr)
    poll(std::chrono::milliseconds(20), [&] { return status_of(marker) <= CL_COMPLETE; });
  {
    const Recorder::Lock lock(recorder_);
    markers_.emplace(last.context, marker);
  }
  release_finished_markers(last.context);
  return code;
}

// The caller has a pass, so nobody is draining.
void Saver::release_finished_markers(cl_context context) {
  std::vector<cl_event> markers;
  {
    const Recorder::Lock lock(recorder_);
    while (auto node = markers_.extract(context)) markers.push_back(node.mapped());
  }
  for (cl_event marker : markers) {
    if (status_of(marker) <= CL_COMPLETE) {
      REAL(clReleaseEvent)(marker);
      continue;
    }
    const Recorder::Lock lock(recorder_);
    markers_.emplace(context, marker);
  }
}

void Saver::note_command(cl_command_queue queue, std::span<const cl_event> wait_list) {
  for (cl_event event : has_user_events_ ? wait_list : std::span<const cl_event>()) {
    {
      const Recorder::Lock lock(recorder_);
      if (!unset_user_events_.contains(event)) continue;
    }
    // It may have the handle of a user event that was released unset.
    const auto type = value_of<cl_command_type>(CL_COMMAND_USER, REAL(clGetEventInfo), event,
                                                CL_EVENT_COMMAND_TYPE);
    const Recorder::Lock lock(recorder_);
    const auto unset = unset_user_events_.find(event);
    if (type == CL_COMMAND_USER && unset != unset_user_events_.end() &&
        !std::exchange(unset->second, true)) {
      gate_.count_blockers(1);
    }
  }
  const auto mark_busy = [&] {
    const Recorder::Lock lock(recorder_);
    const auto known = queues_.find(queue);
    if (known != queues_.end()) known->second.is_busy = true;
    return known != queues_.end();
  };
  if (queue == nullptr || mark_busy()) return;
  add_queue(queue);  // an extension's function made it
  mark_busy();
}

void Saver::add_user_event(cl_event event) {
  has_user_events_ = true;
  const Recorder::Lock lock(recorder_);
  unset_user_events_[event] = false;
}

void Saver::set_user_event(cl_event event) {
  const Recorder::Lock lock(recorder_);
  const auto node = unset_user_events_.extract(event);
  if (node && node.mapped()) gate_.count_blockers(-1);
}

void Saver::drain(const LaunchCall& call) {
  auto* const context = context_of(call.queue);
  std::vector<cl_command_queue> busy;
  {
    const Recorder::Lock lock(recorder_);
    for (const auto& [queue, facts] : queues_) {
      if (facts.context == context && (facts.is_busy || has_unseen_commands_))
        busy.push_back(queue);
    }
  }
  // All are flushed first, since one may wait for another.
  for (cl_command_queue queue : busy) REAL(clFlush)(queue);
  const auto finish = [&](cl_event event) {
    if (event == nullptr || gate_.wait_for(event) != CL_COMPLETE)
      throw Unsaved{"a command before it failed"};
  };
  const auto finish_and_release = [&](cl_event marker) {
    const auto release = [](cl_event event) { REAL(clReleaseEvent)(event); };
    const std::unique_ptr<_cl_event, decltype(release)> owned(marker, release);
    finish(marker);
  };
  for (cl_command_queue queue : busy) {
    gate_.check_unspoiled();
    const QueuePosition position = recorder_.position(queue);
    cl_event marker = marker_on(queue);
    REAL(clFlush)(queue);
    finish_and_release(marker);
    recorder_.reach(position, true);
    const Recorder::Lock lock(recorder_);
    gate_.check_unspoiled();
    queues_.at(queue).is_busy = queue == call.queue;
  }
  for (cl_event event : call.wait_list) finish(event);
  gate_.wait_until([&] {
    release_finished_markers(context);
    const Recorder::Lock lock(recorder_);
    return !markers_.contains(context);
  });
}

}  // namespace clprobe::interposer
