// Building, launching and reading, with the script's faults.

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>

#include "liar.h"

namespace liar {
namespace {

struct KernelState {
  std::string name;
  std::uint64_t array_bytes = 0;  // from the -DWORDS of its program
  std::map<cl_uint, Measures> arguments;
};

std::map<cl_program, std::uint64_t> array_bytes_of;
std::map<cl_program, std::string> source_of;
std::map<cl_kernel, KernelState> kernels;
std::map<cl_mem, Measures> objects;
bool corrupt_reads = false;  // until a launch after they have been read
bool has_read = false;
bool context_lost = false;
Json lasting_fault;

// With "once", a fault strikes only the first process to reach it.
bool has_struck(const Json& fault) {
  const std::string marker = fault.value("once", "");
  if (marker.empty()) return false;
  const bool struck = std::filesystem::exists(marker);
  std::ofstream(marker).flush();
  return struck;
}

// With "chance", a fault strikes that share of the calls. They are counted in the file "dice", so
// that the sequence is the same for the same "seed", whatever the processes.
bool is_unlucky(const Json& fault) {
  if (!fault.contains("chance")) return true;
  std::ofstream("dice", std::ios::app) << '.';
  std::seed_seq seeds{fault.value("seed", 0U),
                      static_cast<unsigned>(std::filesystem::file_size("dice"))};
  std::mt19937 dice(seeds);
  return std::bernoulli_distribution(fault.at("chance").get<double>())(dice);
}

// The status of a call that creates an object: true if a fault has refused it.
bool refused(const Json& fault, cl_int* status) {
  const cl_int code = act(fault);
  if (status != nullptr) *status = code;
  return code != CL_SUCCESS;
}

cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                          cl_command_queue_properties properties, cl_int* status) {
  if (refused(fault_for("create", "queue", {}), status)) return nullptr;
  return adopt(real().calls.clCreateCommandQueue(context, device, properties, status));
}

cl_command_queue CL_API_CALL create_queue_from_list(cl_context context, cl_device_id device,
                                                    const cl_queue_properties* properties,
                                                    cl_int* status) {
  if (refused(fault_for("create", "queue", {}), status)) return nullptr;
  return real().calls.clCreateCommandQueueWithProperties(context, device, properties, status);
}

cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, std::size_t bytes,
                                 void* host, cl_int* status) {
  if (refused(fault_for("create", "buffer", {{"allocation", bytes}}), status)) return nullptr;
  cl_mem buffer = real().calls.clCreateBuffer(context, flags, bytes, host, status);
  objects[buffer] = {{"allocation", bytes}};
  return buffer;
}

cl_mem CL_API_CALL create_image(cl_context context, cl_mem_flags flags,
                                const cl_image_format* format, const cl_image_desc* shape,
                                void* host, cl_int* status) {
  Measures measures{{(flags & CL_MEM_WRITE_ONLY) != 0 ? "write-images" : "read-images", 1}};
  const std::string kind = shape->image_type == CL_MEM_OBJECT_IMAGE3D ? "image3d" : "image2d";
  if (shape->image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
    measures["image-buffer"] = shape->image_width;
  } else {
    measures.insert({{kind + "-width", shape->image_width},
                     {kind + "-height", shape->image_height},
                     {kind + "-depth", shape->image_depth},
                     {"image-array", shape->image_array_size}});
  }
  if (refused(fault_for("create", "image", measures), status)) return nullptr;
  cl_mem image = real().calls.clCreateImage(context, flags, format, shape, host, status);
  objects[image] = measures;
  return image;
}

cl_program CL_API_CALL create_program(cl_context context, cl_uint count, const char** texts,
                                      const std::size_t* lengths, cl_int* status) {
  std::string source;
  for (cl_uint i = 0; i < count; ++i) {
    source.append(texts[i],
                  lengths != nullptr && lengths[i] > 0 ? lengths[i] : std::strlen(texts[i]));
  }
  const Json rewrites = opened_device().value("rewrite", Json::object());
  for (const auto& [from, replacement] : rewrites.items()) {
    const std::string to = replacement;
    for (std::size_t at = source.find(from); at != std::string::npos;
         at = source.find(from, at + to.size())) {
      source.replace(at, from.size(), to);
    }
  }
  const char* text = source.c_str();
  cl_program program =
      adopt(real().calls.clCreateProgramWithSource(context, 1, &text, nullptr, status));
  source_of[program] = source;
  return program;
}

cl_program CL_API_CALL create_from_module(cl_context context, const void* module, std::size_t bytes,
                                          cl_int* status) {
  return adopt(real().calls.clCreateProgramWithIL(context, module, bytes, status));
}

void* CL_API_CALL extension_function(cl_platform_id /*platform*/, const char* name) {
  if (opened_handle() != nullptr && opened_device().value("missing_function", "") == name)
    return nullptr;
  return std::strcmp(name, "clCreateProgramWithILKHR") == 0
             ? reinterpret_cast<void*>(create_from_module)
             : real().calls.clGetExtensionFunctionAddressForPlatform(real().platform, name);
}

cl_int CL_API_CALL build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                                 const char* given, void(CL_CALLBACK* notify)(cl_program, void*),
                                 void* data) {
  const std::string options = std::string(given != nullptr ? given : "") + " -cl-kernel-arg-info";
  const std::size_t words = options.find("-DWORDS=");
  const std::uint64_t bytes =
      words == std::string::npos ? 0 : 4 * std::stoull(options.substr(words + 8));
  array_bytes_of[program] = bytes;
  const cl_int refusal = act(fault_for("build", source_of[program] + options, {{"array", bytes}}));
  if (refusal != CL_SUCCESS) return refusal;
  return real().calls.clBuildProgram(program, count, devices, options.c_str(), notify, data);
}

cl_kernel CL_API_CALL create_kernel(cl_program program, const char* name, cl_int* status) {
  if (refused(fault_for("create-kernel", name, {}), status)) return nullptr;
  cl_kernel kernel = adopt(real().calls.clCreateKernel(program, name, status));
  kernels[kernel] = {name, array_bytes_of[program]};
  return kernel;
}

cl_int CL_API_CALL create_kernels(cl_program program, cl_uint room, cl_kernel* made,
                                  cl_uint* count) {
  cl_uint found = 0;
  const cl_int status = real().calls.clCreateKernelsInProgram(program, room, made, &found);
  if (count != nullptr) *count = found;
  for (cl_uint i = 0; status == CL_SUCCESS && made != nullptr && i < found; ++i) {
    std::array<char, 256> name{};
    real().calls.clGetKernelInfo(made[i], CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(),
                                 nullptr);
    const cl_int refusal = act(fault_for("create-kernel", name.data(), {}));
    if (refusal != CL_SUCCESS) return refusal;
    kernels[adopt(made[i])] = {name.data(), array_bytes_of[program]};
  }
  return status;
}

cl_int CL_API_CALL group_info(cl_kernel kernel, cl_device_id device, cl_uint code, std::size_t room,
                              void* value, std::size_t* size) {
  return answer(opened_device().at("kernel_info"), code, room, value, size, [=](auto... rest) {
    return real().calls.clGetKernelWorkGroupInfo(kernel, device, code, rest...);
  });
}

cl_int CL_API_CALL set_argument(cl_kernel kernel, cl_uint index, std::size_t bytes,
                                const void* value) {
  cl_uint space = 0;
  std::array<char, 256> type{};
  real().calls.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                                  &space, nullptr);
  real().calls.clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, type.size(), type.data(),
                                  nullptr);
  Measures measures;
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) {
    measures["local-memory"] = bytes;
  } else if (std::string(type.data()) == "sampler_t") {
    measures["samplers"] = 1;
  } else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE && value != nullptr) {
    measures = objects[*static_cast<const cl_mem*>(value)];
    const std::uint64_t held = measures["allocation"];
    measures["total-memory"] = held;
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) {
      measures.insert({{"constant-buffer", held}, {"constant-total", held}, {"constant-args", 1}});
    }
  }
  measures["parameter-size"] = space == CL_KERNEL_ARG_ADDRESS_LOCAL ? sizeof(void*) : bytes;
  kernels[kernel].arguments[index] = measures;
  return real().calls.clSetKernelArg(kernel, index, bytes, value);
}

Measures measures_of(const KernelState& kernel, cl_uint dimensions, const std::size_t* local) {
  const auto adds_up = [](const std::string& name) {
    return name.ends_with("s") || name.find("total") != std::string::npos ||
           name == "parameter-size";
  };
  Measures all{{"array", kernel.array_bytes}, {"work-group", 1}};
  for (const auto& [index, measures] : kernel.arguments) {
    for (const auto& [name, size] : measures)
      all[name] = adds_up(name) ? all[name] + size : std::max(all[name], size);
  }
  for (cl_uint axis = 0; local != nullptr && axis < dimensions; ++axis) {
    all[std::string("work-item-") + "xyz"[axis]] = local[axis];
    all["work-group"] *= local[axis];
  }
  return all;
}

cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                          const std::size_t* offset, const std::size_t* global,
                          const std::size_t* local, cl_uint waits, const cl_event* wait_list,
                          cl_event* event) {
  const KernelState& state = kernels[kernel];
  static std::uint64_t launches = 0;
  Measures measures = measures_of(state, dimensions, local);
  measures["launch"] = ++launches;
  const Json fault = fault_for("launch", state.name, measures);
  const std::string action = fault.is_null() ? "" : fault.at("action");
  std::ofstream(script().at("journal").get<std::string>(), std::ios::app)
      << Json{{"kernel", state.name}, {"measures", measures}, {"action", action}, {"pid", getpid()}}
                 .dump() +
             "\n";

  if (const cl_int refusal = act(fault); refusal != CL_SUCCESS) return refusal;
  corrupt_reads = action == "wrong-data" || (corrupt_reads && !has_read);
  has_read = false;
  context_lost = action == "lose-context";
  const cl_int status =
      action == "skip"
          ? real().calls.clEnqueueMarkerWithWaitList(queue, waits, wait_list, event)
          : real().calls.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                waits, wait_list, event);
  if (status == CL_SUCCESS && event != nullptr) adopt(*event);
  return status;
}

cl_int CL_API_CALL finish(cl_command_queue queue) {
  const cl_int status = real().calls.clFinish(queue);
  return context_lost ? CL_OUT_OF_RESOURCES : status;
}

// A read that is to be spoilt blocks, so that its data is there.
cl_int after_read(cl_int status, void* data) {
  has_read = true;
  if (corrupt_reads) *static_cast<unsigned char*>(data) ^= 0x10U;
  return context_lost ? CL_OUT_OF_RESOURCES : status;
}

cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                               std::size_t offset, std::size_t bytes, void* data, cl_uint waits,
                               const cl_event* wait_list, cl_event* event) {
  const cl_int status =
      real().calls.clEnqueueReadBuffer(queue, buffer, corrupt_reads ? CL_TRUE : blocking, offset,
                                       bytes, data, waits, wait_list, event);
  // In the top byte of each word, which leaves a float a number, but far from what it was.
  if (blocking == CL_TRUE && !fault_for("read-buffer", "", {}).is_null()) {
    for (std::size_t i = std::min<std::size_t>(bytes, 4) - 1; i < bytes; i += 4)
      static_cast<unsigned char*>(data)[i] ^= 0x10U;
  }
  return after_read(status, data);
}

cl_int CL_API_CALL read_image(cl_command_queue queue, cl_mem image, cl_bool blocking,
                              const std::size_t* origin, const std::size_t* region, std::size_t row,
                              std::size_t slice, void* data, cl_uint waits,
                              const cl_event* wait_list, cl_event* event) {
  corrupt_reads = corrupt_reads || !fault_for("read-image", "", {}).is_null();
  return after_read(
      real().calls.clEnqueueReadImage(queue, image, corrupt_reads ? CL_TRUE : blocking, origin,
                                      region, row, slice, data, waits, wait_list, event),
      data);
}

cl_int CL_API_CALL profiling_info(cl_event event, cl_uint code, std::size_t room, void* value,
                                  std::size_t* size) {
  const cl_int status = real().calls.clGetEventProfilingInfo(event, code, room, value, size);
  if (status != CL_SUCCESS || value == nullptr) return status;
  auto& stamp = *static_cast<cl_ulong*>(value);
  stamp /= opened_device().value("timer_divisor", 1U);
  if (code == CL_PROFILING_COMMAND_END) stamp += opened_device().value("late_end", cl_ulong{0});
  return status;
}

}  // namespace

Json fault_for(const std::string& stage, const std::string& text, Measures measures) {
  if (!lasting_fault.is_null() && lasting_fault.value("at", "launch") == stage)
    return lasting_fault;
  for (const Json& fault : opened_device().at("faults")) {
    const bool in_scope = (fault.value("at", "launch") == stage ||
                           (stage == "call" && fault.value("at", "") == "transfer")) &&
                          text.find(fault.value("matching", "")) != std::string::npos;
    const bool past = !fault.contains("above") ||
                      measures[fault.at("measure")] > fault.at("above").get<std::uint64_t>();
    const bool within = !fault.contains("up_to") ||
                        measures[fault.at("measure")] <= fault.at("up_to").get<std::uint64_t>();
    if (!in_scope ||
        (fault.contains("while") && !std::filesystem::exists(fault.at("while").get<std::string>())))
      continue;
    const Json where = fault.value("where", Json::object());
    bool fits = true;
    for (const auto& [position, number] : where.items())
      fits = fits && number == measures[position];
    if (!fits || !past || !within || !is_unlucky(fault) || has_struck(fault)) continue;
    lasting_fault = fault.value("then", Json());
    return fault;
  }
  return {};
}

void add_launch_calls(cl_icd_dispatch& calls) {
  calls.clCreateCommandQueue = create_queue;
  calls.clCreateCommandQueueWithProperties = create_queue_from_list;
  calls.clCreateBuffer = create_buffer;
  calls.clCreateImage = create_image;
  calls.clCreateProgramWithSource = create_program;
  calls.clCreateProgramWithIL = create_from_module;
  calls.clGetExtensionFunctionAddressForPlatform = extension_function;
  calls.clBuildProgram = build_program;
  calls.clCreateKernel = create_kernel;
  calls.clCreateKernelsInProgram = create_kernels;
  calls.clGetKernelWorkGroupInfo = group_info;
  calls.clSetKernelArg = set_argument;
  calls.clEnqueueNDRangeKernel = launch;
  calls.clFinish = finish;
  calls.clEnqueueReadBuffer = read_buffer;
  calls.clEnqueueReadImage = read_image;
  calls.clGetEventProfilingInfo = profiling_info;
}

}  // namespace liar
