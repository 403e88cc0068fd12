#pragma once

#include <string>
#include <utility>
#include <vector>

#include "clprobe/outcome.h"
#include "clprobe/trial.h"
#include "worker/opencl.h"

namespace clprobe {

struct BuiltProgram {
  Program program;
  cl_program handle = nullptr;
  std::string log;
};

// A worker's programs. Each is built once and kept until the worker ends.
class Programs {
 public:
  // Both throw CallFailed, with the build log, if the program does not build.
  BuiltProgram build(const OpenDevice& open, const Program& program);
  cl_program build(const OpenDevice& open, const SavedBuild& saved);

 private:
  std::vector<BuiltProgram> built_;
  std::vector<std::pair<SavedBuild, cl_program>> saved_;
};

// A context's callback. What the driver says there goes with a kernel that it refuses to create.
void CL_CALLBACK keep_driver_message(const char* text, const void* more, std::size_t size,
                                     void* user);

KernelFacts kernel_facts(const OpenDevice& open, cl_kernel kernel, const std::string& name);

// The facts of every kernel in the program, with its arguments. They are created one at a time, and
// each is announced by name, so that a failure belongs to one kernel.
std::vector<KernelFacts> describe_kernels(const OpenDevice& open, const BuiltProgram& built);

}  // namespace clprobe
