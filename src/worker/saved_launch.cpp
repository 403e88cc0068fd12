#include "worker/saved_launch.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cfenv>
#include <fstream>
#include <vector>

#include "model/units.h"
#include "system/path.h"
#include "system/process.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kTransferBytes = 4 * kMiB;

void read_exactly(std::ifstream& file, std::vector<char>& bytes) {
  if (!file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())))
    throw NoEvidence{"the worker cannot read the launch's input", Stop::machine};
}

// The objects of one launch.
class LaunchObjects {
 public:
  LaunchObjects(const OpenDevice& open, const LaunchRequest& request)
      : open_(open), request_(request) {
    for (const SavedMemory& memory : request.launch.memory) {
      std::ifstream file(path_of(request.contents + "/" + memory.before), std::ios::binary);
      objects_.push_back(memory.image ? image_from(file, memory) : buffer_from(file, memory));
    }
    CLPROBE_CALL(clFinish)(open_.queue);
  }

  void set_argument(cl_kernel kernel, cl_uint position, const SavedArgument& argument) {
    const auto set = CLPROBE_CALL(clSetKernelArg);
    if (argument.kind == SavedKind::value) {
      set(kernel, position, argument.value.size(), argument.value.data());
    } else if (argument.kind == SavedKind::local) {
      set(kernel, position, argument.size, nullptr);
    } else if (argument.kind == SavedKind::sampler) {
      const SavedSampler& saved = argument.sampler.value();
      cl_sampler sampler = CLPROBE_CALL(clCreateSampler)
                               .create(open_.context, static_cast<cl_bool>(saved.normalized),
                                       saved.addressing, saved.filter);
      samplers_.emplace_back(sampler);
      set(kernel, position, sizeof(cl_sampler), &sampler);
    } else {
      cl_mem memory = argument.kind == SavedKind::null ? nullptr : memory_of(argument);
      set(kernel, position, sizeof(cl_mem), &memory);
    }
  }

  void write_outputs() const {
    for (std::size_t i = 0; i < objects_.size(); ++i) {
      std::ofstream file(path_of(output_file(request_.outputs, i)), std::ios::binary);
      write_output(request_.launch.memory[i], objects_[i].get(), file);
      if (!file.flush()) throw NoEvidence{"the disk has no room for its results", Stop::machine};
    }
  }

 private:
  Owned<cl_mem> buffer_from(std::ifstream& file, const SavedMemory& memory) const {
    Owned buffer(
        CLPROBE_CALL(clCreateBuffer).create(open_.context, memory.access, memory.size, nullptr));
    for (std::uint64_t done = 0; done < memory.size; done += kTransferBytes) {
      std::vector<char> bytes(std::min(kTransferBytes, memory.size - done));
      read_exactly(file, bytes);
      CLPROBE_CALL(clEnqueueWriteBuffer)
      (open_.queue, buffer.get(), CL_TRUE, done, bytes.size(), bytes.data(), 0U, nullptr, nullptr);
      CLPROBE_CALL(clFinish)(open_.queue);  // or staged copies would pile up
    }
    return buffer;
  }

  // Pixels go in at creation, since some drivers get transfers to images wrong.
  Owned<cl_mem> image_from(std::ifstream& file, const SavedMemory& memory) {
    if (open_.version < Version{1, 2}) throw NoEvidence{"replaying an image needs OpenCL 1.2"};
    const SavedImage& image = *memory.image;
    const cl_image_format format{image.channel_order, image.channel_type};
    cl_image_desc description{};
    description.image_type = image.type;
    description.image_width = image.width;
    description.image_height = image.height;
    description.image_depth = image.depth;
    description.image_array_size = image.array_size;
    const auto create = CLPROBE_CALL(clCreateImage);
    if (image.type == CL_MEM_OBJECT_IMAGE1D_BUFFER) {
      description.buffer = views_.emplace_back(buffer_from(file, memory)).get();
      return Owned(create.create(open_.context, memory.access, &format, &description, nullptr));
    }
    std::vector<char> pixels(memory.size);
    read_exactly(file, pixels);
    return Owned(create.create(open_.context, memory.access | CL_MEM_COPY_HOST_PTR, &format,
                               &description, pixels.data()));
  }

  cl_mem memory_of(const SavedArgument& argument) {
    cl_mem whole = objects_.at(argument.memory).get();
    const SavedMemory& memory = request_.launch.memory[argument.memory];
    if (memory.image || argument.size == memory.size) return whole;
    const cl_buffer_region region{argument.offset, argument.size};
    return views_
        .emplace_back(CLPROBE_CALL(clCreateSubBuffer)
                          .create(whole, cl_mem_flags{0}, CL_BUFFER_CREATE_TYPE_REGION, &region))
        .get();
  }

  void write_output(const SavedMemory& memory, cl_mem object, std::ofstream& file) const {
    const std::uint64_t step = memory.image ? memory.size : kTransferBytes;
    for (std::uint64_t done = 0; done < memory.size; done += step) {
      std::vector<char> bytes(std::min(step, memory.size - done));
      if (memory.image) {
        const std::array<std::size_t, 3> origin{};
        CLPROBE_CALL(clEnqueueReadImage)
        (open_.queue, object, CL_TRUE, origin.data(), region_of(*memory.image).data(), 0U, 0U,
         bytes.data(), 0U, nullptr, nullptr);
      } else {
        CLPROBE_CALL(clEnqueueReadBuffer)
        (open_.queue, object, CL_TRUE, done, bytes.size(), bytes.data(), 0U, nullptr, nullptr);
      }
      file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    }
  }

  const OpenDevice& open_;
  const LaunchRequest& request_;
  std::vector<Owned<cl_mem>> objects_;  // as in the launch
  std::vector<Owned<cl_mem>> views_;    // sub-buffers, and the buffers under images
  std::vector<Owned<cl_sampler>> samplers_;
};

// Some drivers crash on such a launch, where they should refuse it.
void require_local_memory(const OpenDevice& open, const KernelFacts& facts) {
  cl_ulong limit = 0;
  CLPROBE_CALL(clGetDeviceInfo)
  (open.device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, nullptr);
  if (facts.local_bytes > limit) throw NoEvidence{"it has too little local memory"};
}

// Threads that are started afterwards inherit it.
void set_rounding(HostRounding rounding) {
  if (rounding == HostRounding::up) std::fesetround(FE_UPWARD);
  if (rounding == HostRounding::down) std::fesetround(FE_DOWNWARD);
  if (rounding != HostRounding::flushing) return;
#if defined(__x86_64__)
  constexpr unsigned kFlushInputsAndResults = 0x8040;
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | kFlushInputsAndResults);
#elif defined(__aarch64__)
  constexpr std::uint64_t kFlushToZero = std::uint64_t{1} << 24U;
  asm volatile("msr fpcr, %0" : : "r"(kFlushToZero));
#else
  throw NoEvidence{"it cannot flush denormals on this processor"};
#endif
}

// Returns the seconds that it took.
double launch_and_wait(const OpenDevice& open, cl_kernel kernel, const LaunchRequest& request) {
  const SavedLaunch& launch = request.launch;
  const std::vector<std::size_t> global(launch.global.begin(), launch.global.end());
  const std::vector<std::size_t> local(launch.local.begin(), launch.local.end());
  const std::vector<std::size_t> offset(launch.offset.begin(), launch.offset.end());
  std::fenv_t usual{};
  std::fegetenv(&usual);
  set_rounding(request.rounding);
  const auto start = Clock::now();
  cl_event event = nullptr;
  CLPROBE_CALL(clEnqueueNDRangeKernel, Phase::launch)
  (open.queue, kernel, static_cast<cl_uint>(global.size()),
   offset.empty() ? nullptr : offset.data(), global.data(), local.empty() ? nullptr : local.data(),
   0U, nullptr, &event);
  const Owned owner(event);
  CLPROBE_CALL(clFinish, Phase::wait)(open.queue);
  std::fesetenv(&usual);
  check_launch_event(event);
  return seconds_since(start);
}

}  // namespace

Outcome run_saved_launch(const OpenDevice& open, Programs& programs, const LaunchRequest& request) {
  const SavedLaunch& launch = request.launch;
  // Before the program's own constants, so that Oclgrind's addresses give each one's position.
  LaunchObjects objects(open, request);
  cl_program program = programs.build(open, request.build);
  const Owned kernel(CLPROBE_CALL(clCreateKernel).create(program, launch.kernel.c_str()));
  for (cl_uint i = 0; i < launch.arguments.size(); ++i)
    objects.set_argument(kernel.get(), i, launch.arguments[i]);
  const KernelFacts facts = kernel_facts(open, kernel.get(), launch.kernel);
  require_local_memory(open, facts);
  const double seconds = launch_and_wait(open, kernel.get(), request);
  objects.write_outputs();
  return {.kernels = {facts}, .times = {{seconds}}};
}

std::array<std::size_t, 3> region_of(const SavedImage& image) {
  if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) return {image.width, image.array_size, 1};
  return {image.width, image.height, image.depth * image.array_size};
}

}  // namespace clprobe
