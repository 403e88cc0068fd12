// An OpenCL layer for a GPU driver that has no GPU. The driver gets every call first, so queries,
// builds and refusals are its own. What it accepts is repeated on the twin, a CPU driver, which
// supplies the data. $TWIN names the twin's library.
//
// A call that only the twin fails returns kTwinFailed, and says nothing of the driver.

#include <CL/cl_layer.h>
#include <dlfcn.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <type_traits>
#include <vector>

namespace {

constexpr cl_int kTwinFailed = -9999;

cl_icd_dispatch layer;
const cl_icd_dispatch* driver;
const cl_icd_dispatch* twin;
cl_device_id twin_device;

template <class T, class... Any>
constexpr bool is_one_of = (std::is_same_v<T, Any> || ...);
template <class T>
constexpr bool is_object = is_one_of<T, cl_device_id, cl_context, cl_command_queue, cl_mem,
                                     cl_sampler, cl_program, cl_kernel, cl_event>;

// The program holds the driver's objects, and the twin's memory wherever it maps or shares any.
class Pairs {
 public:
  void add_object(const void* drivers, void* twins) {
    const std::scoped_lock lock(mutex_);
    objects_[drivers] = twins;
  }

  template <class Object>
  Object twin_of(Object drivers) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(drivers);
    return found == objects_.end() ? drivers : static_cast<Object>(found->second);
  }

  void add_memory(void* twins, void* drivers, std::size_t size) {
    const std::scoped_lock lock(mutex_);
    memory_[static_cast<char*>(twins)] = {static_cast<char*>(drivers), size};
  }

  void remove_memory(void* twins) {
    const std::scoped_lock lock(mutex_);
    memory_.erase(static_cast<char*>(twins));
  }

  // Null for memory that the program got elsewhere.
  void* drivers_memory(const void* twins) {
    const std::scoped_lock lock(mutex_);
    const auto found = memory_.lower_bound(static_cast<const char*>(twins));
    if (found == memory_.end()) return nullptr;
    const std::size_t offset = static_cast<const char*>(twins) - found->first;
    return offset < found->second.second ? found->second.first + offset : nullptr;
  }

 private:
  std::mutex mutex_;
  std::map<const void*, void*> objects_;
  std::map<const char*, std::pair<char*, std::size_t>, std::greater<>> memory_;
};

Pairs& pairs() {
  static auto* const all = new Pairs;  // drivers call back while the process exits
  return *all;
}

// Where the driver may write its meaningless data in place of `host`, at the same place in a page.
void* scratch_for(void* host) {
  constexpr std::size_t kBytes = std::size_t{1} << 33U;
  static void* const scratch = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return static_cast<char*>(scratch) + reinterpret_cast<std::uintptr_t>(host) % 4096;
}

template <class T>
T for_driver(T argument) {
  if constexpr (is_one_of<T, void*, const void*>) {
    if (void* own = pairs().drivers_memory(argument)) return own;
  }
  if constexpr (std::is_same_v<T, void*>) return argument ? scratch_for(argument) : nullptr;
  return argument;
}

// One call's arguments for the twin, taken in their order.
class TwinArguments {
 public:
  template <class T>
  T operator()(T argument) {
    using Pointee = std::remove_pointer_t<T>;
    if constexpr (std::is_same_v<T, cl_uint>) count_ = argument;
    if constexpr (is_object<T>) {
      return pairs().twin_of(argument);
    } else if constexpr (std::is_same_v<T, cl_int*>) {
      status_ = argument;
      return nullptr;
    } else if constexpr (std::is_same_v<T, cl_event*>) {
      drivers_event_ = argument;
      return argument ? &event_ : nullptr;
    } else if constexpr (is_object<std::remove_const_t<Pointee>>) {  // a list, after its length
      if (!argument) return nullptr;
      std::vector<void*>& list = lists_.emplace_back();
      for (cl_uint i = 0; i < count_; ++i) list.push_back(pairs().twin_of(argument[i]));
      return reinterpret_cast<T>(list.data());
    } else if constexpr (std::is_same_v<T, const cl_image_desc*>) {
      image_ = *argument;
      image_.buffer = pairs().twin_of(image_.buffer);
      return &image_;
    } else {
      return argument;
    }
  }

  void pair_events() const {
    if (drivers_event_) pairs().add_object(*drivers_event_, event_);
  }

  void report_failure() const {
    if (status_) *status_ = kTwinFailed;
  }

 private:
  cl_uint count_ = 0;
  cl_int* status_ = nullptr;
  cl_event* drivers_event_ = nullptr;
  cl_event event_ = nullptr;
  cl_image_desc image_{};
  std::list<std::vector<void*>> lists_;
};

// Makes a call on the twin, once the driver has answered `first` to it.
template <class Result, class... Arguments>
Result repeat(Result first, Result (*call)(Arguments...), std::type_identity_t<Arguments>... all) {
  if (std::is_pointer_v<Result> ? !first : !!first) return first;
  TwinArguments translate;
  const std::tuple<Arguments...> arguments{translate(all)...};
  if constexpr (std::is_pointer_v<Result>) {
    const Result second = call ? std::apply(call, arguments) : nullptr;
    if (!second) return translate.report_failure(), nullptr;
    translate.pair_events();
    if constexpr (is_object<Result>) {
      pairs().add_object(first, second);
      return first;
    } else {
      if (!pairs().drivers_memory(second)) pairs().add_memory(second, first, 1);
      return second;
    }
  } else {
    if (!call || std::apply(call, arguments) != CL_SUCCESS) return kTwinFailed;
    translate.pair_events();
    return CL_SUCCESS;
  }
}

template <auto Entry>
void send_to_both() {
  layer.*Entry = [](auto... all) {
    return repeat((driver->*Entry)(for_driver(all)...), twin->*Entry, all...);
  };
}

template <auto... Entries>
void send_all_to_both() {
  (send_to_both<Entries>(), ...);
}

void load_twin() {
  void* library = dlopen(std::getenv("TWIN"), RTLD_NOW);
  if (!library) std::abort();
  const auto find =
      reinterpret_cast<void* (*)(const char*)>(dlsym(library, "clGetExtensionFunctionAddress"));
  cl_platform_id platform = nullptr;
  reinterpret_cast<cl_api_clGetPlatformIDs>(find("clIcdGetPlatformIDsKHR"))(1, &platform, nullptr);
  twin = *reinterpret_cast<cl_icd_dispatch**>(platform);
  twin->clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &twin_device, nullptr);
}

cl_context create_context(const cl_context_properties* properties, cl_uint count,
                          const cl_device_id* devices,
                          void (*notify)(const char*, const void*, std::size_t, void*), void* data,
                          cl_int* status) {
  cl_context context = driver->clCreateContext(properties, count, devices, notify, data, status);
  if (!context) return nullptr;
  if (!twin) load_twin();
  pairs().add_object(devices[0], twin_device);
  return repeat(context, twin->clCreateContext, nullptr, 1, devices, nullptr, nullptr, status);
}

// PoCL has OpenCL C 2.0 only as the optional features of 3.0.
std::string twins_options(const char* options) {
  std::string text = options ? options : "";
  if (const std::size_t at = text.find("CL2.0"); at != std::string::npos) text[at + 2] = '3';
  return text;
}

// Only the driver calls back.
void add_builds() {
  layer.clBuildProgram = [](auto program, auto count, auto devices, auto options, auto... notify) {
    return repeat(driver->clBuildProgram(program, count, devices, options, notify...),
                  twin->clBuildProgram, program, count, devices, twins_options(options).c_str(),
                  nullptr, nullptr);
  };
  // The driver's binary means nothing to the twin, which gets the source last seen.
  static std::string source;
  layer.clGetProgramInfo = [](cl_program program, cl_program_info name, auto... answer) {
    std::size_t size = 0;
    if (name == CL_PROGRAM_BINARIES &&
        !driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &size) && size > 1) {
      source.resize(size);
      driver->clGetProgramInfo(program, CL_PROGRAM_SOURCE, size, source.data(), nullptr);
    }
    return driver->clGetProgramInfo(program, name, answer...);
  };
  layer.clCreateProgramWithBinary = [](auto context, auto count, auto devices, auto sizes,
                                       auto binaries, auto statuses, auto status) {
    const char* text = source.c_str();
    return repeat(driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries,
                                                    statuses, status),
                  twin->clCreateProgramWithSource, context, 1, &text, nullptr, status);
  };
}

void add_kernels() {
  layer.clSetKernelArg = [](cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    const cl_int status = driver->clSetKernelArg(kernel, index, size, value);
    const bool may_be_object = status == CL_SUCCESS && value && size == sizeof(void*);
    void* object = may_be_object ? pairs().twin_of(*static_cast<void* const*>(value)) : nullptr;
    return repeat(status, twin->clSetKernelArg, kernel, index, size, object ? &object : value);
  };
  layer.clCreateKernelsInProgram = [](auto program, auto room, cl_kernel* kernels, cl_uint* count) {
    cl_uint made = 0;
    cl_int status = driver->clCreateKernelsInProgram(program, room, kernels, &made);
    if (count) *count = made;
    for (cl_uint i = 0; kernels && status == CL_SUCCESS && i < made; ++i) {
      std::string name(4096, '\0');
      driver->clGetKernelInfo(kernels[i], CL_KERNEL_FUNCTION_NAME, name.size(), name.data(),
                              nullptr);
      repeat(kernels[i], twin->clCreateKernel, program, name.c_str(), &status);
    }
    return status;
  };
}

void add_shared_memory() {
  layer.clSVMAlloc = [](cl_context context, auto flags, std::size_t size, auto alignment) {
    void* drivers = driver->clSVMAlloc(context, flags, size, alignment);
    void* twins = repeat(drivers, twin->clSVMAlloc, context, flags, size, alignment);
    if (twins) pairs().add_memory(twins, drivers, size);
    return twins;
  };
  layer.clSVMFree = [](cl_context context, void* memory) {
    driver->clSVMFree(context, pairs().drivers_memory(memory));
    twin->clSVMFree(pairs().twin_of(context), memory);
    pairs().remove_memory(memory);
  };
  layer.clEnqueueUnmapMemObject = [](auto queue, auto object, void* mapped, auto... events) {
    const cl_int status =
        driver->clEnqueueUnmapMemObject(queue, object, for_driver(mapped), events...);
    pairs().remove_memory(mapped);
    return repeat(status, twin->clEnqueueUnmapMemObject, queue, object, mapped, events...);
  };
}

// What depends on when the data arrives, or on where it lies, is the twin's to say.
void add_twins_answers() {
  layer.clGetEventProfilingInfo = [](auto... all) {
    return repeat(driver->clGetEventProfilingInfo(all...), twin->clGetEventProfilingInfo, all...);
  };
  layer.clGetEventInfo = [](cl_event event, cl_event_info name, auto... answer) {
    const cl_int status = driver->clGetEventInfo(event, name, answer...);
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS) return status;
    return repeat(status, twin->clGetEventInfo, event, name, answer...);
  };
  layer.clGetMemObjectInfo = [](cl_mem object, cl_mem_info name, auto... answer) {
    const cl_int status = driver->clGetMemObjectInfo(object, name, answer...);
    if (name != CL_MEM_HOST_PTR) return status;
    return repeat(status, twin->clGetMemObjectInfo, object, name, answer...);
  };
}

std::vector<cl_image_format> formats_of(const cl_icd_dispatch& side, cl_context context,
                                        cl_mem_flags flags, cl_mem_object_type type) {
  std::vector<cl_image_format> formats(1024);
  cl_uint count = 0;
  side.clGetSupportedImageFormats(context, flags, type, formats.size(), formats.data(), &count);
  formats.resize(count);
  return formats;
}

// Only those that both have: a case that goes through them all would stop at the twin's first gap.
cl_int list_image_formats(cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                          cl_uint room, cl_image_format* formats, cl_uint* count) {
  const cl_int status =
      driver->clGetSupportedImageFormats(context, flags, type, room, formats, count);
  if (status != CL_SUCCESS) return status;
  const auto twins = formats_of(*twin, pairs().twin_of(context), CL_MEM_READ_ONLY, type);
  auto both = formats_of(*driver, context, flags, type);
  std::erase_if(both, [&](const cl_image_format& format) {
    return std::none_of(twins.begin(), twins.end(), [&](const cl_image_format& other) {
      return std::memcmp(&format, &other, sizeof format) == 0;
    });
  });
  if (formats) std::copy_n(both.begin(), std::min<std::size_t>(room, both.size()), formats);
  if (count) *count = both.size();
  return CL_SUCCESS;
}

void fill_layer() {
  using D = cl_icd_dispatch;
  send_all_to_both<&D::clCreateCommandQueue, &D::clCreateCommandQueueWithProperties,
                   &D::clCreateBuffer, &D::clCreateBufferWithProperties, &D::clCreateSubBuffer,
                   &D::clCreateImage, &D::clCreateImageWithProperties, &D::clCreateImage2D,
                   &D::clCreateImage3D, &D::clCreatePipe, &D::clCreateSampler,
                   &D::clCreateSamplerWithProperties, &D::clCreateProgramWithSource,
                   &D::clCreateProgramWithIL, &D::clCompileProgram, &D::clLinkProgram,
                   &D::clCreateKernel, &D::clCloneKernel, &D::clCreateUserEvent>();
  send_all_to_both<&D::clRetainMemObject, &D::clReleaseMemObject, &D::clRetainKernel,
                   &D::clReleaseKernel, &D::clSetKernelArgSVMPointer, &D::clSetUserEventStatus,
                   &D::clSetProgramSpecializationConstant, &D::clWaitForEvents, &D::clFlush,
                   &D::clFinish>();
  send_all_to_both<&D::clEnqueueNDRangeKernel, &D::clEnqueueTask, &D::clEnqueueReadBuffer,
                   &D::clEnqueueWriteBuffer, &D::clEnqueueCopyBuffer, &D::clEnqueueFillBuffer,
                   &D::clEnqueueReadBufferRect, &D::clEnqueueWriteBufferRect,
                   &D::clEnqueueCopyBufferRect, &D::clEnqueueReadImage, &D::clEnqueueWriteImage,
                   &D::clEnqueueCopyImage, &D::clEnqueueFillImage, &D::clEnqueueCopyImageToBuffer,
                   &D::clEnqueueCopyBufferToImage, &D::clEnqueueMapBuffer, &D::clEnqueueMapImage,
                   &D::clEnqueueMigrateMemObjects, &D::clEnqueueMarker, &D::clEnqueueBarrier,
                   &D::clEnqueueMarkerWithWaitList, &D::clEnqueueBarrierWithWaitList,
                   &D::clEnqueueSVMMap, &D::clEnqueueSVMUnmap, &D::clEnqueueSVMMemcpy,
                   &D::clEnqueueSVMMemFill>();
  layer.clCreateContext = create_context;
  layer.clGetSupportedImageFormats = list_image_formats;
  add_builds();
  add_kernels();
  add_shared_memory();
  add_twins_answers();
}

}  // namespace

extern "C" cl_int clGetLayerInfo(cl_layer_info /*param_name*/, std::size_t /*param_value_size*/,
                                 void* param_value, std::size_t* param_value_size_ret) {
  if (param_value) *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
  if (param_value_size_ret) *param_value_size_ret = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

extern "C" cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                              cl_uint* num_entries_ret,
                              const cl_icd_dispatch** layer_dispatch_ret) {
  driver = target_dispatch;
  fill_layer();
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof layer / sizeof(void*));
  *layer_dispatch_ret = &layer;
  return CL_SUCCESS;
}
