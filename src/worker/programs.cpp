#include "worker/programs.h"

#include <algorithm>
#include <array>

#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kLongestBuildLog = 64 * kKiB;

// Its start, where the first error is.
std::string build_log(const OpenDevice& open, cl_program program) {
  const auto ask = CLPROBE_CALL(clGetProgramBuildInfo);
  std::size_t size = 0;
  ask.attempt(program, open.device, CL_PROGRAM_BUILD_LOG, 0U, nullptr, &size);
  std::string log(std::min<std::size_t>(size, 64 * kMiB), '\0');
  if (!log.empty()) {
    ask.attempt(program, open.device, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
  }
  return log.substr(0, std::min(log.find('\0'), kLongestBuildLog));
}

template <class T>
std::optional<T> group_info(const OpenDevice& open, cl_kernel kernel, cl_uint code) {
  T value{};
  const cl_int status = CLPROBE_CALL(clGetKernelWorkGroupInfo)
                            .attempt(kernel, open.device, code, sizeof value, &value, nullptr);
  return status == CL_SUCCESS ? std::optional(value) : std::nullopt;
}

void count_arguments(cl_kernel kernel, KernelFacts& facts) {
  cl_uint count = 0;
  CLPROBE_CALL(clGetKernelInfo)(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr);
  std::vector<cl_kernel_arg_address_qualifier> spaces(std::min(count, 65536U));
  for (cl_uint i = 0; i < spaces.size(); ++i) {
    const cl_int status = CLPROBE_CALL(clGetKernelArgInfo)
                              .attempt(kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof spaces[i],
                                       &spaces[i], nullptr);
    if (status != CL_SUCCESS) return;
  }
  facts.constant_arguments =
      std::count(spaces.begin(), spaces.end(), CL_KERNEL_ARG_ADDRESS_CONSTANT);
  facts.local_arguments = std::count(spaces.begin(), spaces.end(), CL_KERNEL_ARG_ADDRESS_LOCAL);
}

}  // namespace

BuiltProgram Programs::build(const OpenDevice& open, const Program& program) {
  for (const BuiltProgram& built : built_) {
    if (built.program == program) return built;
  }
  const char* source = program.source.c_str();
  cl_program handle =
      CLPROBE_CALL(clCreateProgramWithSource).create(open.context, 1U, &source, nullptr);
  const auto compile = CLPROBE_CALL(clBuildProgram);
  const cl_int status =
      compile.attempt(handle, 1U, &open.device, program.options.c_str(), nullptr, nullptr);
  std::string log = build_log(open, handle);
  if (status != CL_SUCCESS) throw CallFailed{{.call = compile.name, .code = status, .log = log}};
  return built_.emplace_back(BuiltProgram{program, handle, std::move(log)});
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

std::vector<KernelFacts> describe_kernels(const OpenDevice& open, cl_program program) {
  cl_uint count = 0;
  CLPROBE_CALL(clCreateKernelsInProgram)(program, 0U, nullptr, &count);
  std::vector<cl_kernel> kernels(std::min(count, 65536U));
  if (kernels.empty()) return {};
  CLPROBE_CALL(clCreateKernelsInProgram)
  (program, static_cast<cl_uint>(kernels.size()), kernels.data(), nullptr);

  std::vector<KernelFacts> described;
  for (cl_kernel handle : kernels) {
    const Owned kernel(handle);
    std::array<char, 4096> name{};
    CLPROBE_CALL(clGetKernelInfo)
    (handle, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
    described.push_back(kernel_facts(open, handle, name.data()));
    if (open.version >= Version{1, 2}) count_arguments(handle, described.back());
  }
  return described;
}

}  // namespace clprobe
