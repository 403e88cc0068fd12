#include "worker/programs.h"

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestBuildLog = 64 * kKiB;

// Its start, where the first error is.
std::string build_log(const OpenDevice& open, cl_program program, std::size_t longest) {
  const auto ask = CLPROBE_CALL(clGetProgramBuildInfo);
  std::size_t size = 0;
  ask.attempt(program, open.device, CL_PROGRAM_BUILD_LOG, 0U, nullptr, &size);
  std::string log(std::min<std::size_t>(size, 64 * kMiB), '\0');
  if (!log.empty()) {
    ask.attempt(program, open.device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
  }
  return log.substr(0, std::min(log.find('\0'), longest));
}

template <class T>
std::optional<T> group_info(const OpenDevice& open, cl_kernel kernel, cl_uint code) {
  T value{};
  const cl_int status = CLPROBE_CALL(clGetKernelWorkGroupInfo)
                            .attempt(kernel, open.device, code, sizeof value, &value, nullptr);
  return status == CL_SUCCESS ? std::optional(value) : std::nullopt;
}

std::optional<std::string> argument_declaration(cl_kernel kernel, cl_uint index) {
  cl_kernel_arg_address_qualifier space = 0;
  cl_kernel_arg_access_qualifier access = 0;
  cl_kernel_arg_type_qualifier qualifiers = 0;
  std::array<char, 1024> name{};
  const auto ask = [&](cl_uint code, std::size_t size, void* value) {
    return CLPROBE_CALL(clGetKernelArgInfo).attempt(kernel, index, code, size, value, nullptr) ==
           CL_SUCCESS;
  };
  if (!ask(CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space)) return std::nullopt;
  ask(CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access);
  ask(CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers);
  ask(CL_KERNEL_ARG_TYPE_NAME, name.size() - 1, name.data());
  const std::string type = name.data();
  if ((qualifiers & CL_KERNEL_ARG_TYPE_PIPE) != 0) return "pipe " + type;
  if (type == "sampler_t") return type;
  if (type.find('*') == std::string::npos) {
    if (access == CL_KERNEL_ARG_ACCESS_READ_ONLY) return "__read_only " + type;
    if (access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY) return "__write_only " + type;
    if (access == CL_KERNEL_ARG_ACCESS_READ_WRITE) return "__read_write " + type;
  }
  const std::string pointer = type.ends_with('*') ? type : type + "*";
  if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT) return "__constant " + pointer;
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) return "__local " + pointer;
  return space == CL_KERNEL_ARG_ADDRESS_GLOBAL ? "__global " + pointer : type;
}

std::optional<std::vector<std::string>> argument_declarations(cl_kernel kernel) {
  cl_uint count = 0;
  CLPROBE_CALL(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  std::vector<std::string> declarations;
  for (cl_uint i = 0; i < std::min(count, 65536U); ++i) {
    const std::optional<std::string> declaration = argument_declaration(kernel, i);
    if (!declaration) return std::nullopt;
    declarations.push_back(*declaration);
  }
  return declarations;
}

// Before OpenCL 1.2, only creating them all tells.
std::vector<std::string> names_by_creating(cl_program program) {
  cl_uint count = 0;
  CLPROBE_CALL(clCreateKernelsInProgram)(program, 0U, nullptr, &count);
  std::vector<cl_kernel> kernels(std::min(count, 65536U));
  if (kernels.empty()) return {};
  CLPROBE_CALL(clCreateKernelsInProgram)
  (program, static_cast<cl_uint>(kernels.size()), kernels.data(), nullptr);
  std::vector<std::string> names;
  for (cl_kernel handle : kernels) {
    const Owned kernel(handle);
    std::array<char, 4096> name{};
    CLPROBE_CALL(clGetKernelInfo)
    (handle, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    names.emplace_back(name.data());
  }
  return names;
}

std::vector<std::string> names_of_kernels(cl_program program) {
  const auto ask = CLPROBE_CALL(clGetProgramInfo);
  std::size_t size = 0;
  if (ask.attempt(program, CL_PROGRAM_KERNEL_NAMES, 0U, nullptr, &size) != CL_SUCCESS)
    return names_by_creating(program);
  if (size <= 1) return {};
  std::string names(std::min<std::size_t>(size, 16 * kMiB) + 1, '\0');
  ask(program, CL_PROGRAM_KERNEL_NAMES, names.size() - 1, names.data(), nullptr);
  return split(names.substr(0, names.find('\0')), "; ");
}

cl_program create_program(const OpenDevice& open, const Program& program) {
  if (program.spirv.empty()) {
    const char* source = program.source.c_str();
    return CLPROBE_CALL(clCreateProgramWithSource).create(open.context, 1U, &source, nullptr);
  }
  const std::size_t bytes = program.spirv.size() * kWordBytes;
  if (open.version >= Version{2, 1})
    return CLPROBE_CALL(clCreateProgramWithIL).create(open.context, program.spirv.data(), bytes);
  const char* name = "clCreateProgramWithILKHR";
  const auto create = reinterpret_cast<clCreateProgramWithILKHR_fn>(
      CLPROBE_CALL(clGetExtensionFunctionAddressForPlatform).attempt(open.platform, name));
  if (create == nullptr) throw CallFailed{{.call = name, .detail = "the driver lacks it"}};
  tell_supervisor(Calling{name});
  cl_int status = CL_SUCCESS;
  cl_program handle = create(open.context, program.spirv.data(), bytes, &status);
  check_status(name, status);
  return handle;
}

void check_build(const OpenDevice& open, cl_program program, const char* call, cl_int status) {
  if (status == CL_SUCCESS) return;
  const std::string log = program != nullptr ? build_log(open, program, kLongestBuildLog) : "";
  throw CallFailed{{.call = call, .code = status, .log = log}};
}

cl_program built_whole(const OpenDevice& open, const SavedBuild& saved) {
  const Program& unit = saved.units.at(0);
  cl_program handle = create_program(open, unit);
  if (!saved.constants.empty() && open.version < Version{2, 2})
    throw NoEvidence{"specialization constants need OpenCL 2.2"};
  for (const auto& [id, value] : saved.constants)
    CLPROBE_CALL(clSetProgramSpecializationConstant)(handle, id, value.size(), value.data());
  const auto build = CLPROBE_CALL(clBuildProgram);
  check_build(open, handle, build.name,
              build.attempt(handle, 1U, &open.device, unit.options.c_str(), nullptr, nullptr));
  return handle;
}

cl_program compiled_and_linked(const OpenDevice& open, const SavedBuild& saved) {
  if (open.version < Version{1, 2}) throw NoEvidence{"linking needs OpenCL 1.2"};
  if (!saved.constants.empty()) throw NoEvidence{"a linked program's constants cannot be set"};
  std::vector<cl_program> objects;
  for (const Program& unit : saved.units) {
    cl_program handle = objects.emplace_back(create_program(open, unit));
    const auto compile = CLPROBE_CALL(clCompileProgram);
    check_build(open, handle, compile.name,
                compile.attempt(handle, 1U, &open.device, unit.options.c_str(), 0U, nullptr,
                                nullptr, nullptr, nullptr));
  }
  const auto link = CLPROBE_CALL(clLinkProgram);
  cl_int status = CL_SUCCESS;
  cl_program linked =
      link.attempt(open.context, 1U, &open.device, saved.link_options->c_str(),
                   static_cast<cl_uint>(objects.size()), objects.data(), nullptr, nullptr, &status);
  check_build(open, linked, link.name, status);
  return linked;
}

std::mutex message_mutex;
std::string last_message;

std::string take_driver_message() {
  const std::lock_guard lock(message_mutex);
  return std::exchange(last_message, {});
}

}  // namespace

void CL_CALLBACK keep_driver_message(const char* text, const void* /*more*/, std::size_t /*size*/,
                                     void* /*user*/) {
  const std::lock_guard lock(message_mutex);
  last_message = text == nullptr ? "" : text;
}

BuiltProgram Programs::build(const OpenDevice& open, const Program& program) {
  for (const BuiltProgram& built : built_) {
    if (built.program == program) return built;
  }
  cl_program handle = create_program(open, program);
  const auto compile = CLPROBE_CALL(clBuildProgram);
  const cl_int status =
      compile.attempt(handle, 1U, &open.device, program.options.c_str(), nullptr, nullptr);
  // src/fit/inquiry.h gets its answers through the log, a few lines for each question.
  std::string log = build_log(open, handle, kLongestBuildLog + 4 * program.source.size());
  if (status != CL_SUCCESS) throw CallFailed{{.call = compile.name, .code = status, .log = log}};
  return built_.emplace_back(BuiltProgram{program, handle, std::move(log)});
}

cl_program Programs::build(const OpenDevice& open, const SavedBuild& saved) {
  for (const auto& [known, handle] : saved_) {
    if (known == saved) return handle;
  }
  cl_program handle =
      saved.link_options ? compiled_and_linked(open, saved) : built_whole(open, saved);
  return saved_.emplace_back(saved, handle).second;
}

KernelFacts kernel_facts(const OpenDevice& open, cl_kernel kernel, const std::string& name) {
  KernelFacts facts{
      name, group_info<std::size_t>(open, kernel, CL_KERNEL_WORK_GROUP_SIZE),
      group_info<std::size_t>(open, kernel, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE),
      group_info<cl_ulong>(open, kernel, CL_KERNEL_LOCAL_MEM_SIZE),
      group_info<cl_ulong>(open, kernel, CL_KERNEL_PRIVATE_MEM_SIZE)};
  const auto required =
      group_info<std::array<std::size_t, 3>>(open, kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE);
  if (required && required->front() > 0) {
    facts.required_group.assign(required->begin(), required->end());
  }
  return facts;
}

std::vector<KernelFacts> describe_kernels(const OpenDevice& open, const BuiltProgram& built) {
  const std::vector<std::string>& skipped = built.program.skipped_kernels;
  std::vector<KernelFacts> described;
  for (const std::string& name : names_of_kernels(built.handle)) {
    if (contains(skipped, name)) continue;
    const auto create = CLPROBE_CALL(clCreateKernel);
    tell_supervisor(Calling{.call = create.name, .kernel = name});
    take_driver_message();
    cl_int status = CL_SUCCESS;
    const Owned kernel(create.pointer()(built.handle, name.c_str(), &status));
    if (kernel.get() == nullptr) {
      Failure failure{.call = create.name, .code = status, .log = take_driver_message()};
      // A driver that compiles a kernel only now adds to the build log.
      const std::string log = build_log(open, built.handle, kLongestBuildLog);
      if (failure.log.empty() && log.starts_with(built.log))
        failure.log = log.substr(built.log.size());
      described.push_back({.name = name, .failure = std::move(failure)});
      continue;
    }
    described.push_back(kernel_facts(open, kernel.get(), name));
    if (open.version >= Version{1, 2})
      described.back().arguments = argument_declarations(kernel.get());
  }
  return described;
}

}  // namespace clprobe
