#pragma once

// Saves launches for `watch --record`. A launch that is saved runs alone: the gate holds back other
// threads, its context's queues are drained, and its memory is read before and after it. Where
// that cannot be done, or leaves a doubt, the launch is passed on as it is, with the reason noted.

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "interposer/contents.h"
#include "interposer/gate.h"
#include "interposer/recorder.h"
#include "interposer/sampling.h"

namespace clprobe::interposer {

// A launch as the program asks for it.
struct LaunchCall {
  cl_command_queue queue = nullptr;
  cl_kernel kernel = nullptr;
  cl_uint dimensions = 1;
  const std::size_t* offset = nullptr;
  const std::size_t* global = nullptr;
  const std::size_t* local = nullptr;
  std::span<const cl_event> wait_list;
  cl_event* event = nullptr;
};

class Saver {
 public:
  // Null unless clprobe has asked for a recording.
  static Saver* start(Recorder& recorder, const std::string& records_folder);

  Gate& gate() { return gate_; }

  // saver.cpp. `entry` is the launch's KernelEntry.

  struct Turn {
    Due due = Due::no;
    std::uint64_t number = 0;
  };
  Turn sample(layout::Ref entry, const layout::Shape& shape);
  struct Enqueued {
    cl_int code = CL_SUCCESS;
    bool has_finished = false;
  };
  // `enqueue` makes the program's call, with the place for its event.
  Enqueued save(Turn turn, layout::Ref entry, const LaunchCall& call,
                const std::function<cl_int(cl_event*)>& enqueue);

  // queues.cpp: what a launch may have to wait for.

  void add_queue(cl_command_queue queue);
  void retain_queue(cl_command_queue queue);
  cl_int release_queue(cl_command_queue queue, decltype(&::clReleaseCommandQueue) release);
  void release_finished_markers(cl_context context);
  void note_command(cl_command_queue queue, std::span<const cl_event> wait_list);
  void add_user_event(cl_event event);
  void set_user_event(cl_event event);

  // arguments.cpp.

  // `value` is null where the program's is. One that the driver has refused counts as unset.
  void set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value,
                    KeptArgument::Kind kind);
  void allow_indirect_pointers(cl_kernel kernel);
  void note_extension_function(std::string_view name);
  void add_mapping(cl_mem object, const void* pointer, cl_map_flags flags);
  void remove_mapping(cl_mem object, const void* pointer);
  void add_shared(const void* pointer, std::size_t size, cl_svm_mem_flags flags);
  void remove_shared(const void* pointer);
  void count_shared_mapping(const void* pointer, int change);

 private:
  class Attempt;
  class ArgumentReader;

  struct Queue {
    cl_context context = nullptr;
    std::size_t references = 1;
    bool is_busy = false;  // it has had a command since we drained it
  };

  // What a memory object covers of the one that it was made from.
  struct Extent {
    const void* root = nullptr;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;

    bool overlaps(const Extent& other) const {
      return root == other.root && begin < other.end && other.begin < end;
    }
  };

  struct Mapping {
    cl_mem object;
    std::uint64_t serial;
    const void* pointer;
    Extent extent;
    bool is_written;
  };

  struct SharedAllocation {
    std::size_t size;
    cl_svm_mem_flags flags;
    int mappings = 0;
  };
  using SharedAllocations = std::map<std::uintptr_t, SharedAllocation>;

  // Where each of a launch's memories is, and what no pointer in them may point to.
  struct Sources {
    std::vector<std::vector<Stretch>> stretches;
    SharedAllocations shared;

    void check_for_pointers(std::string_view bytes) const;
  };

  Saver(Recorder& recorder, const std::string& folder, layout::Room& room)
      : recorder_(recorder), folder_(folder), room_(room) {}

  static Extent extent_of(cl_mem object);
  // These two throw Unsaved.
  void drain(const LaunchCall& call);
  Sources describe_arguments(cl_kernel kernel, const layout::KernelEntry& entry,
                             SavedLaunch& launch);
  // These two need the recorder's lock, as do the members from `schedules_` on.
  void note_unsaved(layout::KernelEntry& kernel, std::string_view reason);
  bool is_alive(const void* handle, std::uint64_t serial);

  Recorder& recorder_;
  ContentFolder folder_;
  layout::Room& room_;
  Gate gate_;
  std::atomic<bool> has_user_events_ = false;
  std::atomic<bool> has_device_queue_ = false;
  std::atomic<bool> has_unseen_commands_ = false;
  std::atomic<bool> has_unseen_arguments_ = false;
  std::unordered_map<layout::Ref, Schedule> schedules_;
  std::map<layout::Ref, std::uint64_t> spent_;  // by the kernels of each name
  std::map<cl_command_queue, Queue> queues_;
  std::multimap<cl_context, cl_event> markers_;  // after the last commands of released queues
  std::map<cl_event, bool> unset_user_events_;   // and whether a command waits for each
  std::vector<Mapping> mappings_;
  SharedAllocations shared_;
};

}  // namespace clprobe::interposer
