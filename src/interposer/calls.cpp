// The hooks that the program calls in place of OpenCL's functions. Each passes its arguments on as
// they are and returns the driver's answer.

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "interposer/libraries.h"
#include "interposer/load_errors.h"
#include "interposer/recorder.h"
#include "interposer/saved_call.h"

namespace clprobe::interposer {
namespace {

using enum Function;

template <class Handle>
constexpr std::optional<layout::Kind> kind_of_handle() {
  if (std::is_same_v<Handle, cl_event>) return layout::Kind::event;
  if (std::is_same_v<Handle, cl_mem>) return layout::Kind::memory;
  if (std::is_same_v<Handle, cl_kernel>) return layout::Kind::kernel;
  if (std::is_same_v<Handle, cl_program>) return layout::Kind::program;
  if (std::is_same_v<Handle, cl_sampler>) return layout::Kind::sampler;
  if (std::is_same_v<Handle, cl_command_queue>) return layout::Kind::queue;
  if (std::is_same_v<Handle, cl_context>) return layout::Kind::context;
  return std::nullopt;
}

layout::Shape shape_of(cl_uint dimensions, const std::size_t* global, const std::size_t* local) {
  layout::Shape shape{std::clamp<cl_uint>(dimensions, 1, 3)};
  for (cl_uint i = 0; dimensions <= 3 && i < dimensions; ++i) {
    if (global != nullptr) shape.global[i] = global[i];
    if (local != nullptr) shape.local[i] = local[i];
  }
  return shape;
}

std::string joined_source(cl_uint count, const char** texts, const std::size_t* lengths) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i)
    source.append(texts[i], lengths != nullptr && lengths[i] > 0 ? lengths[i] : strlen(texts[i]));
  return source;
}

// One call of the program's, from before the driver has it until after.
template <Function F, class Result, class... Parameters>
class WatchedCall {
 public:
  WatchedCall(Recorder& recorder, Parameters... arguments)
      : recorder_(recorder), arguments_(arguments...), call_(recorder.enter(F)) {}
  ~WatchedCall() { Recorder::leave(call_); }
  WatchedCall(const WatchedCall&) = delete;
  WatchedCall& operator=(const WatchedCall&) = delete;

  Result run(Result (*real)(Parameters...)) {
    before();
    if constexpr (std::is_void_v<Result>) {
      if constexpr (F == clSVMFree) {
        if (Saver* saver = recorder_.saver()) saver->remove_shared(get<1>());
      }
      std::apply(real, arguments_);
    } else {
      cl_int own_code = CL_SUCCESS;
      if constexpr (kHas<cl_int*>) {
        if (code_place() == nullptr) code_place() = &own_code;
      }
      Result result =
          recorder_.saver() == nullptr ? std::apply(real, arguments_) : call_saving(real);
      const cl_int code = code_of(result);
      after(result, code == CL_SUCCESS);
      if (code != CL_SUCCESS) recorder_.note_failure(kName, code, subject(), waits(), log_);
      if constexpr (kIsLaunch) {
        if (has_drained_) recorder_.reach(position_, true);
        if (code == CL_SUCCESS && recorder_.should_sync()) sync();
      }
      return result;
    }
  }

 private:
  static constexpr const char* kName = kFunctionNames[static_cast<std::size_t>(F)];
  static constexpr bool kIsLaunch = kIsAny<F, clEnqueueNDRangeKernel, clEnqueueTask>;
  template <class Type>
  static constexpr bool kHas = (std::is_same_v<Type, Parameters> || ...);

  template <std::size_t Index>
  auto& get() {
    return std::get<Index>(arguments_);
  }
  template <class Type>
  Type& get() {
    return std::get<Type>(arguments_);
  }
  cl_int*& code_place() { return get<sizeof...(Parameters) - 1>(); }
  layout::Subject& subject() { return call_ != nullptr ? call_->subject : own_subject_; }

  layout::Shape shape() {
    if constexpr (F == clEnqueueNDRangeKernel) return shape_of(get<2>(), get<4>(), get<5>());
    return {1, {1}, {1}};
  }

  [[gnu::noinline]] Result call_saving(Result (*real)(Parameters...)) {
    SavedCall<F, Result, Parameters...> call(*recorder_.saver(), real, arguments_);
    Result result = call.run(subject().kernel, shape());
    has_drained_ = call.has_drained();
    return result;
  }

  cl_int code_of(auto result) {
    if constexpr (std::is_same_v<Result, cl_int>) {
      return result;
    } else if constexpr (kHas<cl_int*>) {
      return result == nullptr || F == clLinkProgram ? *code_place() : CL_SUCCESS;
    } else {
      return F == clSVMAlloc && result == nullptr ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
    }
  }

  // A blocking write is not among these: it may return once the driver has copied the data.
  bool waits() {
    if constexpr (kIsAny<F, clEnqueueReadBuffer, clEnqueueReadBufferRect, clEnqueueReadImage,
                         clEnqueueMapBuffer, clEnqueueMapImage>) {
      return get<2>() != CL_FALSE;
    } else if constexpr (F == clEnqueueSVMMap) {
      return get<1>() != CL_FALSE;
    }
    return kIsAny<F, clFinish, clWaitForEvents>;
  }

  void before() {
    if constexpr (kHas<cl_command_queue>) position_ = recorder_.position(get<cl_command_queue>());

    if constexpr (kIsLaunch) {
      recorder_.start_launch(get<0>(), get<1>(), shape(), subject());
    } else if constexpr (F == clSetKernelArg) {
      recorder_.set_argument(get<0>(), get<1>(), get<2>(), get<3>(), false, subject());
    } else if constexpr (F == clSetKernelArgSVMPointer) {
      recorder_.set_argument(get<0>(), get<1>(), sizeof(void*), &get<2>(), true, subject());
    } else if constexpr (kIsAny<F, clCreateBuffer, clSVMAlloc>) {
      recorder_.ask_for_memory(get<0>(), get<2>(), subject());
    } else if constexpr (F == clCreateBufferWithProperties) {
      recorder_.ask_for_memory(get<0>(), get<3>(), subject());
    } else if constexpr (kHas<const cl_image_format*>) {
      ask_for_image();
    } else if constexpr (kIsAny<F, clBuildProgram, clCompileProgram>) {
      recorder_.read_headers(get<0>(), get<3>(), embedded_headers());
      devices_ = recorder_.start_build(get<0>(), items_of(get<2>(), get<1>()), get<3>(), subject());
    } else if constexpr (F == clGetDeviceInfo) {
      recorder_.note_query(get<1>());
    } else if constexpr (F == clGetKernelWorkGroupInfo) {
      if (get<2>() == CL_KERNEL_WORK_GROUP_SIZE) recorder_.note_group_query(get<0>());
    } else if constexpr (F == clGetKernelSuggestedLocalWorkSize) {
      recorder_.note_group_query(get<1>());
    } else if constexpr (kIsAny<F, clReleaseMemObject, clReleaseSampler, clReleaseProgram,
                                clReleaseKernel, clReleaseCommandQueue>) {
      recorder_.release(get<0>());
    } else if constexpr (F == clSVMFree) {
      recorder_.release(get<1>());
    } else if constexpr (F == clEnqueueSVMFree) {
      for (void* pointer : items_of(get<2>(), get<1>())) recorder_.release(pointer);
    }
  }

  std::map<std::string, cl_program> embedded_headers() {
    std::map<std::string, cl_program> headers;
    if constexpr (F == clCompileProgram) {
      for (cl_uint i = 0; get<5>() != nullptr && get<6>() != nullptr && i < get<4>(); ++i) {
        if (get<6>()[i] != nullptr) headers.emplace(get<6>()[i], get<5>()[i]);
      }
    }
    return headers;
  }

  void ask_for_image() {
    cl_image_desc flat{};
    const cl_image_desc* shape = &flat;
    if constexpr (F == clCreateImage2D) {
      flat = {CL_MEM_OBJECT_IMAGE2D, get<3>(), get<4>()};
    } else if constexpr (F == clCreateImage3D) {
      flat = {CL_MEM_OBJECT_IMAGE3D, get<3>(), get<4>(), get<5>()};
    } else {
      shape = get<const cl_image_desc*>();
    }
    recorder_.ask_for_image(get<0>(), get<(F == clCreateImageWithProperties ? 2 : 1)>(),
                            get<const cl_image_format*>(), shape, subject());
  }

  void after(auto result, bool succeeded) {
    if constexpr (kIsLaunch) {
      recorder_.end_launch(get<0>(), subject(), succeeded);
      position_ = recorder_.position(get<0>());
    } else if constexpr (kIsAny<F, clBuildProgram, clCompileProgram>) {
      log_ = recorder_.end_build(get<0>(), devices_, succeeded);
    } else if constexpr (F == clLinkProgram) {
      if (result == nullptr) return;
      recorder_.add_linked_program(result, items_of(get<5>(), get<4>()));
      devices_ = recorder_.start_build(result, items_of(get<2>(), get<1>()), get<3>(), subject());
      log_ = recorder_.end_build(result, devices_, succeeded);
    } else if constexpr (F == clSetKernelArg) {
      // What is refused is then the size that was passed, and not that of a buffer.
      if (result == CL_INVALID_ARG_SIZE) subject().bytes = get<2>();
    } else if constexpr (F == clGetPlatformIDs) {
      if (!succeeded && result != CL_INVALID_VALUE) log_ = driver_load_errors();
    }
    if (!succeeded) return;
    count_references();
    note_progress();
    if constexpr (std::is_pointer_v<Result>) {
      if (result != nullptr) note_creation(result);
    } else if constexpr (kIsAny<F, clRetainMemObject, clRetainSampler, clRetainProgram,
                                clRetainKernel, clRetainCommandQueue>) {
      recorder_.retain(get<0>());
    } else if constexpr (F == clCreateKernelsInProgram) {
      note_all_kernels();
    } else if constexpr (F == clSetProgramSpecializationConstant) {
      recorder_.specialize(get<0>(), get<1>(), {static_cast<const char*>(get<3>()), get<2>()});
    } else if constexpr (F == clGetProgramInfo) {
      if (get<1>() == CL_PROGRAM_BINARIES && get<3>() != nullptr) {
        recorder_.note_binaries(
            get<0>(), {static_cast<const char* const*>(get<3>()), get<2>() / sizeof(void*)});
      }
    }
  }

  template <class Handle>
  void tally(layout::Count made, std::int64_t references) {
    constexpr std::optional<layout::Kind> kKind = kind_of_handle<Handle>();
    if constexpr (kKind.has_value()) recorder_.tally(*kKind, made, references);
  }

  void count_references() {
    if constexpr (std::string_view(kName).starts_with("clRetain")) {
      tally<Parameters...>(0, 1);
    } else if constexpr (std::string_view(kName).starts_with("clRelease")) {
      tally<Parameters...>(0, -1);
    } else if constexpr (kHas<cl_event*>) {
      if (get<cl_event*>() != nullptr) tally<cl_event>(1, 1);
    } else {
      tally<Result>(1, 1);
    }
  }

  void note_progress() {
    if constexpr (kHas<cl_command_queue>) {
      if (waits()) recorder_.reach(position_, F == clFinish);
      if constexpr (kHas<cl_event*>) {
        if (get<cl_event*>() != nullptr) recorder_.add_event(*get<cl_event*>(), position_);
      }
    } else if constexpr (F == clWaitForEvents) {
      recorder_.reach_events(items_of(get<1>(), get<0>()));
    } else if constexpr (F == clGetEventInfo) {
      if (get<1>() == CL_EVENT_COMMAND_EXECUTION_STATUS && get<3>() != nullptr &&
          *static_cast<const cl_int*>(get<3>()) == CL_COMPLETE) {
        recorder_.reach_events({&get<0>(), 1});
      }
    } else if constexpr (F == clSetUserEventStatus) {
      recorder_.count_user_event(-1);
    }
  }

  void note_creation([[maybe_unused]] auto made) {
    if constexpr (kIsAny<F, clCreateBuffer, clCreateBufferWithProperties, clSVMAlloc>) {
      recorder_.add_buffer(made, subject());
    } else if constexpr (std::is_same_v<Result, cl_mem>) {
      recorder_.add_memory_object(made, subject());
    } else if constexpr (std::is_same_v<Result, cl_sampler>) {
      recorder_.add_sampler(made);
    } else if constexpr (std::is_same_v<Result, cl_command_queue>) {
      recorder_.add_queue(made);
    } else if constexpr (F == clCreateUserEvent) {
      recorder_.add_event(made, {});
      recorder_.count_user_event(1);
    } else if constexpr (F == clCreateProgramWithSource) {
      recorder_.add_program(made, layout::Origin::source,
                            joined_source(get<1>(), get<2>(), get<3>()));
    } else if constexpr (F == clCreateProgramWithBinary) {
      recorder_.add_program(made, layout::Origin::binary,
                            {reinterpret_cast<const char*>(get<4>()[0]), get<3>()[0]});
    } else if constexpr (F == clCreateProgramWithIL) {
      recorder_.add_program(made, layout::Origin::il,
                            {static_cast<const char*>(get<1>()), get<2>()});
    } else if constexpr (F == clCreateKernel) {
      recorder_.add_kernel(made, get<0>());
    } else if constexpr (F == clCloneKernel) {
      recorder_.add_clone(made, get<0>());
    } else if constexpr (kIsAny<F, clGetExtensionFunctionAddress,
                                clGetExtensionFunctionAddressForPlatform>) {
      recorder_.note_extension_function(get<const char*>());
    }
  }

  // The array may have more room than the program has kernels.
  void note_all_kernels() {
    cl_uint count = 0;
    if (get<2>() == nullptr) return;
    REAL(clCreateKernelsInProgram)(get<0>(), 0, nullptr, &count);
    for (cl_kernel kernel : items_of(get<2>(), std::min(count, get<1>()))) {
      recorder_.add_kernel(kernel, get<0>());
      tally<cl_kernel>(1, 1);
    }
  }

  // The launch stays the call in flight, and the program is not told of an error.
  void sync() {
    if (REAL(clFinish) == nullptr) return;
    const cl_int code = REAL(clFinish)(get<0>());
    if (code == CL_SUCCESS) return recorder_.reach(position_, true);
    recorder_.note_failure("clFinish", code, subject(), true);
  }

  Recorder& recorder_;
  std::tuple<Parameters...> arguments_;
  layout::Call* call_;
  layout::Subject own_subject_{};
  QueuePosition position_;
  std::vector<cl_device_id> devices_;  // of a build
  std::string log_;
  bool has_drained_ = false;
};

// Whether the call is the program's own, and not one that a loader makes of its driver, or that a
// wrapper is going to hand on to a loader.
bool is_watched(HookedLibrary& library, Function function) {
  HookedLibrary* outer = active_call.library;
  if (outer != nullptr && outer != &library) {
    if (outer->is_loader) return false;
    // A loader of another name makes these of its drivers.
    if (function == clGetPlatformInfo || function == clGetExtensionFunctionAddress ||
        function == clGetExtensionFunctionAddressForPlatform) {
      return false;
    }
    if (active_call.function == function) outer->is_wrapper = true;
  }
  return !library.is_wrapper.load(std::memory_order_relaxed);
}

class ActiveCallScope {
 public:
  explicit ActiveCallScope(ActiveCall call) : outer_(std::exchange(active_call, call)) {}
  ~ActiveCallScope() { active_call = outer_; }
  ActiveCallScope(const ActiveCallScope&) = delete;
  ActiveCallScope& operator=(const ActiveCallScope&) = delete;

 private:
  ActiveCall outer_;
};

template <Function F, class Type>
struct Hook;

template <Function F, class Result, class... Parameters>
struct Hook<F, Result(Parameters...)> {
  [[gnu::noinline]] static Result call(Parameters... arguments, HookedLibrary& library) {
    void* function = library.functions[static_cast<std::size_t>(F)];
    const auto real = reinterpret_cast<Result (*)(Parameters...)>(function);
    if (!is_watched(library, F)) return real(arguments...);
    const ActiveCallScope scope({&library, F});
    Recorder* recorder = Recorder::current();
    if (recorder == nullptr) return real(arguments...);
    return WatchedCall<F, Result, Parameters...>(*recorder, arguments...).run(real);
  }

  template <std::size_t Slot>
  static Result in_slot(Parameters... arguments) {
    return call(arguments..., libraries[Slot]);
  }

  template <std::size_t... Slots>
  static void* for_slot(std::size_t slot, std::index_sequence<Slots...> /*all*/) {
    void* hook = nullptr;
    ((hook = slot == Slots ? reinterpret_cast<void*>(&in_slot<Slots>) : hook), ...);
    return hook;
  }
};

}  // namespace

void* hook_for(std::size_t slot, Function function) {
  constexpr std::make_index_sequence<libraries.size()> kSlots;
  switch (function) {
#define CALL(name)     \
  case Function::name: \
    return Hook<Function::name, decltype(::name)>::for_slot(slot, kSlots);
#include "interposer/calls.inc"
#undef CALL
  }
  return nullptr;
}

}  // namespace clprobe::interposer
