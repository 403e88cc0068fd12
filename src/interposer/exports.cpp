// The OpenCL functions that the program calls in place of its loader's. Each passes its arguments
// on as they are and returns the driver's answer.

#include <CL/cl_ext.h>

#include <algorithm>
#include <cstring>
#include <tuple>
#include <type_traits>

#include "interposer/loader.h"
#include "interposer/recorder.h"

namespace clprobe::interposer {
namespace {

using enum Function;

template <Function F, Function... Others>
constexpr bool kIsAny = ((F == Others) || ...);

template <class Item>
std::span<const Item> items_of(const Item* first, cl_uint count) {
  return {first, first == nullptr ? 0 : count};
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
      std::apply(real, arguments_);
    } else {
      cl_int own_code = CL_SUCCESS;
      if constexpr (kHas<cl_int*>) {
        if (code_place() == nullptr) code_place() = &own_code;
      }
      Result result = std::apply(real, arguments_);
      const cl_int code = code_of(result);
      after(result, code == CL_SUCCESS);
      if (code != CL_SUCCESS) recorder_.note_failure(kName, code, subject(), waits(), log_);
      if constexpr (kIsLaunch) {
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

    if constexpr (F == clEnqueueNDRangeKernel) {
      recorder_.start_launch(get<0>(), get<1>(), shape_of(get<2>(), get<4>(), get<5>()), subject());
    } else if constexpr (F == clEnqueueTask) {
      recorder_.start_launch(get<0>(), get<1>(), {1, {1}, {1}}, subject());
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
      devices_ = recorder_.start_build(get<0>(), items_of(get<2>(), get<1>()), get<3>(), subject());
    } else if constexpr (kIsAny<F, clReleaseMemObject, clReleaseSampler, clReleaseProgram,
                                clReleaseKernel, clReleaseCommandQueue>) {
      recorder_.release(get<0>());
    } else if constexpr (F == clSVMFree) {
      recorder_.release(get<1>());
    } else if constexpr (F == clEnqueueSVMFree) {
      for (void* pointer : items_of(get<2>(), get<1>())) recorder_.release(pointer);
    }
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
    }
    if (!succeeded) return;
    note_progress();
    if constexpr (std::is_pointer_v<Result>) {
      if (result != nullptr) note_creation(result);
    } else if constexpr (kIsAny<F, clRetainMemObject, clRetainSampler, clRetainProgram,
                                clRetainKernel, clRetainCommandQueue>) {
      recorder_.retain(get<0>());
    } else if constexpr (F == clCreateKernelsInProgram) {
      note_all_kernels();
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
    }
  }

  // The array may have more room than the program has kernels.
  void note_all_kernels() {
    cl_uint count = 0;
    if (get<2>() == nullptr) return;
    REAL(clCreateKernelsInProgram)(get<0>(), 0, nullptr, &count);
    for (cl_kernel kernel : items_of(get<2>(), std::min(count, get<1>())))
      recorder_.add_kernel(kernel, get<0>());
  }

  // The launch stays the call in flight, and the program is not told of an error.
  void sync() {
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
};

template <Function F, class Type>
struct Export;

template <Function F, class Returned, class... Parameters>
struct Export<F, Returned(Parameters...)> {
  using Result = Returned;
  template <std::size_t Index>
  using Parameter = std::tuple_element_t<Index, std::tuple<Parameters...>>;

  static Result call(Parameters... arguments) {
    const auto real = reinterpret_cast<Result (*)(Parameters...)>(real_function(F));
    if (real == nullptr) {  // the program took us for a loader, by a weak reference
      if constexpr (std::is_same_v<Result, cl_int>) return CL_PLATFORM_NOT_FOUND_KHR;
      return Result();
    }
    Recorder* recorder = Recorder::current();
    if (recorder == nullptr) return real(arguments...);
    return WatchedCall<F, Result, Parameters...>(*recorder, arguments...).run(real);
  }
};

}  // namespace

void* our_function(Function function) {
  switch (function) {
#define CALL(name, count) \
  case Function::name:    \
    return reinterpret_cast<void*>(&::name);
#include "interposer/calls.inc"
#undef CALL
  }
  return nullptr;
}

}  // namespace clprobe::interposer

// NOLINTBEGIN: the types come from the OpenCL headers, and a wrong count does not compile.
#define EACH_0(DO, name)
#define EACH_1(DO, name) DO(name, 0)
#define EACH_2(DO, name) EACH_1(DO, name), DO(name, 1)
#define EACH_3(DO, name) EACH_2(DO, name), DO(name, 2)
#define EACH_4(DO, name) EACH_3(DO, name), DO(name, 3)
#define EACH_5(DO, name) EACH_4(DO, name), DO(name, 4)
#define EACH_6(DO, name) EACH_5(DO, name), DO(name, 5)
#define EACH_7(DO, name) EACH_6(DO, name), DO(name, 6)
#define EACH_8(DO, name) EACH_7(DO, name), DO(name, 7)
#define EACH_9(DO, name) EACH_8(DO, name), DO(name, 8)
#define EACH_10(DO, name) EACH_9(DO, name), DO(name, 9)
#define EACH_11(DO, name) EACH_10(DO, name), DO(name, 10)
#define EACH_12(DO, name) EACH_11(DO, name), DO(name, 11)
#define EACH_13(DO, name) EACH_12(DO, name), DO(name, 12)
#define EACH_14(DO, name) EACH_13(DO, name), DO(name, 13)
#define EXPORT(name) \
  clprobe::interposer::Export<clprobe::interposer::Function::name, decltype(name)>
#define PARAMETER(name, index) EXPORT(name)::Parameter<index> argument##index
#define ARGUMENT(name, index) argument##index
#define CALL(name, count)                                               \
  extern "C" EXPORT(name)::Result name(EACH_##count(PARAMETER, name)) { \
    return EXPORT(name)::call(EACH_##count(ARGUMENT, name));            \
  }
#include "interposer/calls.inc"
// NOLINTEND
