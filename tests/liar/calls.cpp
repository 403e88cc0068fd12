// What is done alike to every call: handles are translated, and a fault may strike it by its name.

#include <array>
#include <tuple>
#include <type_traits>

#include "liar.h"

// clang-format off
#define EACH_CALL(X) \
  X(clRetainContext) X(clReleaseContext) X(clGetContextInfo) X(clSetContextDestructorCallback) \
  X(clCreateSubDevices) X(clRetainDevice) X(clReleaseDevice) X(clGetDeviceAndHostTimer) \
  X(clGetHostTimer) X(clUnloadPlatformCompiler) X(clCreateCommandQueue) \
  X(clCreateCommandQueueWithProperties) X(clRetainCommandQueue) X(clReleaseCommandQueue) \
  X(clGetCommandQueueInfo) X(clSetDefaultDeviceCommandQueue) X(clFlush) X(clFinish) \
  X(clCreateBuffer) X(clCreateBufferWithProperties) X(clCreateSubBuffer) X(clCreateImage) \
  X(clCreateImageWithProperties) X(clCreateImage2D) X(clCreateImage3D) X(clCreatePipe) \
  X(clGetPipeInfo) X(clRetainMemObject) X(clReleaseMemObject) X(clGetSupportedImageFormats) \
  X(clGetMemObjectInfo) X(clGetImageInfo) X(clSetMemObjectDestructorCallback) X(clCreateSampler) \
  X(clCreateSamplerWithProperties) X(clRetainSampler) X(clReleaseSampler) X(clGetSamplerInfo) \
  X(clCreateProgramWithSource) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
  X(clCreateProgramWithBuiltInKernels) X(clRetainProgram) X(clReleaseProgram) X(clBuildProgram) \
  X(clCompileProgram) X(clLinkProgram) X(clGetProgramInfo) X(clGetProgramBuildInfo) \
  X(clCreateKernel) X(clCreateKernelsInProgram) X(clCloneKernel) X(clRetainKernel) \
  X(clReleaseKernel) X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
  X(clGetKernelInfo) X(clGetKernelArgInfo) X(clGetKernelWorkGroupInfo) \
  X(clGetKernelSubGroupInfo) X(clCreateUserEvent) X(clSetUserEventStatus) X(clSetEventCallback) \
  X(clWaitForEvents) X(clGetEventInfo) X(clRetainEvent) X(clReleaseEvent) \
  X(clGetEventProfilingInfo) X(clEnqueueReadBuffer) X(clEnqueueWriteBuffer) \
  X(clEnqueueCopyBuffer) X(clEnqueueFillBuffer) X(clEnqueueReadBufferRect) \
  X(clEnqueueWriteBufferRect) X(clEnqueueCopyBufferRect) X(clEnqueueMapBuffer) \
  X(clEnqueueUnmapMemObject) X(clEnqueueMigrateMemObjects) X(clEnqueueReadImage) \
  X(clEnqueueWriteImage) X(clEnqueueCopyImage) X(clEnqueueFillImage) \
  X(clEnqueueCopyImageToBuffer) X(clEnqueueCopyBufferToImage) X(clEnqueueMapImage) \
  X(clEnqueueNDRangeKernel) X(clEnqueueTask) X(clEnqueueNativeKernel) X(clEnqueueMarker) \
  X(clEnqueueBarrier) X(clEnqueueWaitForEvents) X(clEnqueueMarkerWithWaitList) \
  X(clEnqueueBarrierWithWaitList) X(clSVMAlloc) X(clSVMFree) X(clEnqueueSVMFree) \
  X(clEnqueueSVMMemcpy) X(clEnqueueSVMMemFill) X(clEnqueueSVMMap) X(clEnqueueSVMUnmap) \
  X(clEnqueueSVMMigrateMem)
// clang-format on

namespace liar {
namespace {

template <class T, class... Others>
constexpr bool kIsAmong = (std::is_same_v<T, Others> || ...);

template <class T>
constexpr bool kIsObject =
    kIsAmong<T, cl_command_queue, cl_mem, cl_sampler, cl_program, cl_kernel, cl_event>;

// A sub-device is the real driver's own, and a list of our devices has one.
template <class T>
T for_real_driver(T argument) {
  if constexpr (std::is_same_v<T, cl_device_id>) {
    return is_ours(argument) ? real().device : argument;
  } else if constexpr (std::is_same_v<T, const cl_device_id*>) {
    return argument != nullptr && is_ours(*argument) ? &real().device : argument;
  } else if constexpr (std::is_same_v<T, cl_platform_id>) {
    return real().platform;
  } else {
    return argument;
  }
}

template <class T>
void adopt_if_event(T argument) {
  if constexpr (std::is_same_v<T, cl_event*>) {
    if (argument != nullptr) adopt(*argument);
  }
}

template <auto Member, class Result, class... Arguments>
void translate(cl_icd_dispatch& calls, Result(CL_API_CALL* inner)(Arguments...)) {
  static const auto forward = inner;
  calls.*Member = [](Arguments... arguments) -> Result {
    if constexpr (std::is_void_v<Result>) {
      forward(for_real_driver(arguments)...);
    } else {
      Result result = forward(for_real_driver(arguments)...);
      if constexpr (kIsObject<Result>) adopt(result);
      if (std::is_pointer_v<Result> == (result != Result())) (adopt_if_event(arguments), ...);
      return result;
    }
  };
}

// Makes a query name our device and platform where it names the real ones.
template <auto Member, class Object>
void answer_with_ours(cl_icd_dispatch& calls) {
  static const auto forward = calls.*Member;
  calls.*
      Member = [](Object object, cl_uint code, std::size_t room, void* value, std::size_t* size) {
    const cl_int status = forward(object, code, room, value, size);
    if (status != CL_SUCCESS || value == nullptr || room < sizeof(void*)) return status;
    auto** handles = static_cast<void**>(value);
    if (code == CL_CONTEXT_PROPERTIES && room > 2 * sizeof(void*) && handles[1] == real().platform)
      handles[1] = our_platform();
    if ((code == CL_CONTEXT_DEVICES || code == CL_QUEUE_DEVICE || code == CL_PROGRAM_DEVICES) &&
        handles[0] == real().device)
      handles[0] = opened_handle();
    return status;
  };
}

template <class T>
std::uint64_t as_number(T argument) {
  if constexpr (std::is_integral_v<T>) return argument;
  return 0;
}

template <class T>
void change_argument(T& argument, const Json& fault) {
  static std::array<std::uint64_t, 64> zeros;
  static std::string text;
  if constexpr (std::is_integral_v<T>) {
    argument = fault.value("to", T());
  } else if constexpr (std::is_same_v<T, const char*>) {
    argument = (text = fault.value("to", "")).c_str();
  } else if constexpr (kIsAmong<T, const cl_event*>) {
    argument = nullptr;
  } else if constexpr (kIsAmong<T, const void*, void*, const std::size_t*>) {
    argument = reinterpret_cast<T>(zeros.data());
  }
}

template <class T>
void spoil(T pointer, const Json& fault) {
  if constexpr (kIsAmong<T, void*, cl_ulong*>) {
    if (pointer != nullptr)
      reinterpret_cast<unsigned char*>(pointer)[fault.value("byte", 0)] ^= 0x10U;
  }
}

template <class T>
void store_status(T argument, cl_int status) {
  if constexpr (std::is_same_v<T, cl_int*>) {
    if (argument != nullptr) *argument = status;
  }
}

// A command that does nothing still has an event.
template <class First, class Last>
void mark(First queue, Last event) {
  if constexpr (std::is_same_v<First, cl_command_queue> && std::is_same_v<Last, cl_event*>) {
    if (event == nullptr) return;
    real().calls.clEnqueueMarkerWithWaitList(queue, 0, nullptr, event);
    adopt(*event);
  }
}

template <auto Member, class Result, class... Arguments>
void add_faults(cl_icd_dispatch& calls, const char* name,
                Result(CL_API_CALL* inner)(Arguments...)) {
  static const auto forward = inner;
  static const char* const own_name = name;
  calls.*Member = [](Arguments... arguments) -> Result {
    Measures numbers;
    for (const std::uint64_t number : {as_number(arguments)...})
      numbers.emplace(std::to_string(numbers.size()), number);
    const Json fault = opened_handle() != nullptr ? fault_for("call", own_name, numbers) : Json();
    if (fault.is_null()) return forward(arguments...);

    const cl_int refusal = act(fault);
    const std::string action = fault.at("action");
    if (refusal != CL_SUCCESS || action == "skip") {
      (store_status(arguments, refusal), ...);
      const std::tuple all{arguments...};
      if (refusal == CL_SUCCESS) mark(std::get<0>(all), std::get<sizeof...(Arguments) - 1>(all));
      if constexpr (std::is_same_v<Result, cl_int>) return refusal;
      return Result();
    }
    const int chosen = fault.value("argument", -1);
    int position = 0;
    if (action == "change") {
      // A wait list goes with its length, which comes just before it.
      ((position == chosen || (std::is_same_v<Arguments, const cl_event*> && position == chosen + 1)
            ? change_argument(arguments, fault)
            : void(),
        ++position),
       ...);
    }
    if constexpr (std::is_void_v<Result>) {
      forward(arguments...);
    } else {
      Result result = forward(arguments...);
      if (action != "wrong-data") return result;
      if (chosen < 0) spoil(result, fault);
      ((position++ == chosen ? spoil(arguments, fault) : void()), ...);
      return result;
    }
  };
}

}  // namespace

void forward_calls(cl_icd_dispatch& calls) {
#define TRANSLATE(call) translate<&cl_icd_dispatch::call>(calls, calls.call);
  EACH_CALL(TRANSLATE)
#undef TRANSLATE
  answer_with_ours<&cl_icd_dispatch::clGetContextInfo, cl_context>(calls);
  answer_with_ours<&cl_icd_dispatch::clGetCommandQueueInfo, cl_command_queue>(calls);
  answer_with_ours<&cl_icd_dispatch::clGetProgramInfo, cl_program>(calls);
}

void add_call_faults(cl_icd_dispatch& calls) {
#define ADD_FAULTS(call) add_faults<&cl_icd_dispatch::call>(calls, #call, calls.call);
  EACH_CALL(ADD_FAULTS)
#undef ADD_FAULTS
}

}  // namespace liar
