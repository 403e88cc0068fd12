// The recording: one line for each call that is neither a query nor a release, with its numbers and
// a hash of the data that it hands over. Handles differ between processes, and are numbered.

#include <unistd.h>

#include <fstream>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "liar.h"

namespace liar {
namespace {

std::map<const void*, std::size_t> handles;
std::size_t handles_made = 0;

std::string data_text(const void* data, std::size_t bytes) {
  if (data == nullptr) return " null";
  return " #" +
         std::to_string(std::hash<std::string_view>()({static_cast<const char*>(data), bytes}));
}

template <class T>
std::string argument_text(T argument) {
  if constexpr (std::is_integral_v<T>) {
    return " " + std::to_string(argument);
  } else if constexpr (std::is_same_v<T, const char*>) {
    return " '" + std::string(argument != nullptr ? argument : "") + "'";
  } else if constexpr (std::is_same_v<T, cl_mem> || std::is_same_v<T, cl_kernel>) {
    return " object" + std::to_string(handles[argument]);
  } else if constexpr (std::is_same_v<T, const cl_image_desc*>) {
    return argument_text(argument->image_type) +
           data_text(&argument->image_width, 4 * sizeof(std::size_t));
  } else {
    return "";
  }
}

// What the pointers of the calls that take data point to.
template <auto Member, class... Arguments>
std::string pointed_to(Arguments... arguments) {
  const std::tuple all{arguments...};
  using Table = cl_icd_dispatch;
  const auto is = [](auto other) {
    if constexpr (std::is_same_v<decltype(other), decltype(Member)>)
      return std::true_type();
    else
      return std::false_type();
  };
  if constexpr (is(&Table::clCreateBuffer)) {
    return data_text(std::get<3>(all), std::get<2>(all));
  } else if constexpr (is(&Table::clCreateImage)) {
    const cl_image_desc& shape = *std::get<3>(all);
    return data_text(std::get<4>(all), 4 * shape.image_width * shape.image_height *
                                           shape.image_depth * shape.image_array_size);
  } else if constexpr (is(&Table::clCreateProgramWithSource)) {
    std::string source = *std::get<2>(all);
    std::erase(source, '\n');
    return data_text(source.data(), source.size());
  } else if constexpr (is(&Table::clEnqueueWriteBuffer)) {
    return data_text(std::get<5>(all), std::get<4>(all));
  } else if constexpr (is(&Table::clSetKernelArg)) {
    const void* value = std::get<3>(all);
    const void* handle = value != nullptr && std::get<2>(all) == sizeof(void*)
                             ? *static_cast<void* const*>(value)
                             : nullptr;
    return handle != nullptr && handles.contains(handle)
               ? " object" + std::to_string(handles[handle])
               : data_text(value, std::get<2>(all));
  } else if constexpr (is(&Table::clEnqueueNDRangeKernel)) {
    const std::size_t bytes = std::get<2>(all) * sizeof(std::size_t);
    return data_text(std::get<3>(all), bytes) + data_text(std::get<4>(all), bytes) +
           data_text(std::get<5>(all), bytes);
  } else {
    return "";
  }
}

template <auto Member, class Result, class... Arguments>
void record(cl_icd_dispatch& calls, const char* name, Result(CL_API_CALL* inner)(Arguments...)) {
  static const auto forward = inner;
  static const char* const own_name = name;
  calls.*Member = [](Arguments... arguments) {
    std::ofstream(script().at("calls").get<std::string>(), std::ios::app)
        << getpid() << ' ' << own_name << (argument_text(arguments) + ...)
        << pointed_to<Member>(arguments...) << "\n";
    Result result = forward(arguments...);
    if constexpr (std::is_pointer_v<Result>) {
      handles[result] = ++handles_made;
    }
    return result;
  };
}

}  // namespace

void record_calls(cl_icd_dispatch& calls) {
  if (!script().contains("calls")) return;
#define RECORD(call) record<&cl_icd_dispatch::call>(calls, #call, calls.call)
  RECORD(clCreateContext);
  RECORD(clCreateCommandQueue);
  RECORD(clCreateProgramWithSource);
  RECORD(clCreateProgramWithIL);
  RECORD(clBuildProgram);
  RECORD(clCreateKernel);
  RECORD(clCreateBuffer);
  RECORD(clCreateSubBuffer);
  RECORD(clCreateImage);
  RECORD(clCreateImage2D);
  RECORD(clCreateImage3D);
  RECORD(clCreateSampler);
  RECORD(clSVMAlloc);
  RECORD(clSetKernelArg);
  RECORD(clSetKernelArgSVMPointer);
  RECORD(clEnqueueNDRangeKernel);
  RECORD(clEnqueueWriteBuffer);
  RECORD(clEnqueueReadBuffer);
  RECORD(clEnqueueWriteImage);
  RECORD(clEnqueueReadImage);
  RECORD(clEnqueueCopyImage);
  RECORD(clEnqueueFillImage);
  RECORD(clEnqueueSVMMap);
  RECORD(clEnqueueSVMUnmap);
  RECORD(clFinish);
#undef RECORD
}

}  // namespace liar
