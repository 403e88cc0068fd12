#pragma once

// What one process has asked of OpenCL. Every function is safe for threads. None holds the lock
// while it calls the driver, whose callbacks may come back here.

#include <array>
#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "interposer/libraries.h"
#include "interposer/recipe.h"
#include "interposer/record_file.h"

namespace clprobe::interposer {

// A place in a queue: every launch on it up to this number came before.
struct QueuePosition {
  cl_command_queue queue = nullptr;
  layout::Count launch = 0;
};

// An argument as the program has set it, kept for a launch that may be saved.
struct KeptArgument {
  enum class Kind { unset, value, memory, sampler, shared, released };

  Kind kind = Kind::unset;
  std::size_t size = 0;
  std::string bytes;         // empty if it was passed as null
  std::uint64_t serial = 0;  // of the object that the bytes are the handle of
};

class Saver;

class Recorder {
 public:
  // Null if nothing can be recorded. A forked child gets a recorder of its own.
  static Recorder* current();
  static void note_exit();
  // Null unless launches are being saved.
  Saver* saver() const { return saver_; }

  // recorder.cpp: calls, devices and handles.

  // Notes a call as in flight, until leave(). Null if too many are.
  layout::Call* enter(Function function);
  static void leave(layout::Call* call);
  void note_failure(const char* call, cl_int code, layout::Subject subject, bool waited,
                    const std::string& log = {});
  void note_unwatched_library() { file_.header().unwatched_library = true; }
  // The program has been given this function, which it calls without our seeing.
  void note_extension_function(std::string_view name);
  void note_query(cl_device_info query);
  void tally(layout::Kind kind, layout::Count made, std::int64_t references);
  void retain(const void* handle);
  // Comes before the driver's own call, after which another thread may be given the same handle.
  void release(const void* handle);

  // memory.cpp. The first two note what is asked for, whether or not it is then granted.

  void ask_for_memory(cl_context context, std::size_t bytes, layout::Subject& subject);
  void ask_for_image(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                     const cl_image_desc* shape, layout::Subject& subject);
  void add_buffer(const void* handle, const layout::Subject& subject);
  void add_memory_object(cl_mem handle, const layout::Subject& subject);
  void add_sampler(cl_sampler handle);

  // programs.cpp.

  void add_program(cl_program handle, layout::Origin origin, std::string_view content);
  void add_linked_program(cl_program handle, std::span<const cl_program> inputs);
  void specialize(cl_program handle, cl_uint id, std::string_view value);
  // The program has been given these, one for each device, and may make programs of them.
  void note_binaries(cl_program handle, std::span<const char* const> binaries);
  void read_headers(cl_program handle, const char* options,
                    const std::map<std::string, cl_program>& embedded);
  // Returns the devices that it is for: those given, or else all of the program's.
  std::vector<cl_device_id> start_build(cl_program handle, std::span<const cl_device_id> devices,
                                        const char* options, layout::Subject& subject);
  // Returns the log, if it failed.
  std::string end_build(cl_program handle, const std::vector<cl_device_id>& devices, bool built);
  void add_kernel(cl_kernel handle, cl_program program);
  void add_clone(cl_kernel handle, cl_kernel original);
  void note_group_query(cl_kernel handle);
  void set_argument(cl_kernel handle, cl_uint index, std::size_t size, const void* value,
                    bool is_pointer, layout::Subject& subject);

  // launches.cpp.

  void add_queue(cl_command_queue handle);
  void start_launch(cl_command_queue queue, cl_kernel handle, const layout::Shape& shape,
                    layout::Subject& subject);
  void end_launch(cl_command_queue queue, const layout::Subject& subject, bool accepted);
  QueuePosition position(cl_command_queue queue) const { return {queue, launches_}; }
  // `whole` where the queue was drained; otherwise only an in-order queue has reached it.
  void reach(const QueuePosition& position, bool whole);
  void add_event(cl_event event, const QueuePosition& position);
  void reach_events(std::span<const cl_event> events);
  void count_user_event(int change) { unset_user_events_ += change; }
  // A launch may wait for a user event, and then waiting for the launch would never end.
  bool should_sync() const { return sync_ && unset_user_events_ <= 0; }

 private:
  friend class Saver;

  class Lock {
   public:
    explicit Lock(Recorder& recorder);
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    std::mutex& mutex_;
  };

  struct Setting {
    layout::Passed passed = layout::Passed::nothing;
    layout::Count bytes = 0;
  };

  // A handle that is alive. Each kind uses its own members.
  struct Object {
    std::size_t references = 1;
    layout::DeviceEntry* device = nullptr;  // of a queue or a memory object
    bool in_order = false;

    Setting as_argument;
    layout::Count held = 0;        // bytes of its own
    const void* parent = nullptr;  // the memory object that it keeps alive

    layout::Origin origin = layout::Origin::unknown;
    layout::Ref source = 0;
    layout::Ref text = 0;  // the source with its headers
    bool is_linked = false;
    std::size_t digest = 0;
    std::string compile_options;              // of what was linked
    std::vector<layout::BuildEntry*> builds;  // one a device

    std::vector<layout::KernelEntry*> kernels;  // one a device
    std::vector<Setting> arguments;

    // For the saver.
    std::uint64_t serial = 0;  // tells memory or a sampler from a later one with the same handle
    layout::Ref il = 0;
    std::vector<SpecializationConstant> constants;
    bool has_doubtful_header = false;
    Recipes recipes;  // of a program, or of a kernel's
    std::vector<KeptArgument> kept;
    bool has_indirect_pointers = false;
  };

  // A kernel's launches on one queue that have not been seen to finish.
  struct OpenLaunch {
    layout::KernelEntry* kernel;
    cl_command_queue queue;
    layout::Count last = 0;    // the number of the last that the driver accepted
    unsigned in_call = 0;      // how many it has yet to answer
    bool was_refused = false;  // so the kernel's open sizes are not all of launches that ran
  };

  Recorder(const char* folder, bool sync) : file_(folder), sync_(sync) {}
  static Recorder* start();

  layout::DeviceEntry* device_entry(cl_device_id device);
  layout::DeviceEntry* device_entry(cl_context context);
  layout::KernelEntry* kernel_entry(cl_kernel handle, const std::string& name,
                                    layout::DeviceEntry* device, layout::BuildEntry* build,
                                    bool is_new);
  void add_unseen(cl_command_queue queue, cl_kernel handle);

  // These need the lock.
  std::pair<const void*, Object*>& recent_slot(const void* handle);
  Object* find(const void* handle);
  Object& replace(const void* handle);
  void forget(const void* handle);
  void hold(const void* handle, Setting as_argument, const void* parent, layout::Ref device);
  void update_recipe(Object& program, layout::Ref device, const char* options);
  bool try_launch(cl_command_queue queue, cl_kernel handle, const layout::Shape& shape,
                  layout::Subject& subject);
  std::vector<OpenLaunch>::iterator find_open(const layout::KernelEntry* kernel,
                                              cl_command_queue queue);
  void close(const OpenLaunch& open, bool finished);
  void close_up_to(const QueuePosition& position, bool whole);
  std::pair<cl_event, QueuePosition>& event_slot(cl_event event);

  std::mutex mutex_;
  RecordFile file_;
  bool sync_;
  Saver* saver_ = nullptr;
  std::uint64_t serials_ = 0;
  std::map<std::size_t, Recipes> binaries_;  // by their digests
  std::array<std::atomic<bool>, kFunctionNames.size()> called_{};
  std::unordered_map<const void*, Object> objects_;
  std::array<std::pair<const void*, Object*>, 256>
      recent_{};  // spares a launch the map's divisions
  std::map<cl_device_id, layout::DeviceEntry*> devices_;
  std::map<layout::Ref, cl_device_id> device_handles_;
  std::map<std::array<std::uint32_t, 5>, layout::ImageEntry*> images_;
  std::map<std::array<std::size_t, 4>, layout::BuildEntry*> builds_;
  std::map<std::array<layout::Ref, 3>, layout::KernelEntry*> kernels_;
  std::map<std::tuple<const char*, cl_int, layout::Ref, layout::Ref, std::uint32_t>,
           layout::FailureEntry*>
      failures_;
  std::atomic<layout::Count> launches_ = 0;
  std::vector<OpenLaunch> open_;
  std::array<std::pair<cl_event, QueuePosition>, 4093> events_{};  // the latest at each address
  std::atomic<int> unset_user_events_ = 0;
};

}  // namespace clprobe::interposer
