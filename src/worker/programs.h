#pragma once

#include <string>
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
  // Throws CallFailed, with the build log, if the program does not build.
  BuiltProgram build(const OpenDevice& open, const Program& program);

 private:
  std::vector<BuiltProgram> built_;
};

KernelFacts kernel_facts(const OpenDevice& open, cl_kernel kernel, const std::string& name);

// The facts of every kernel in the program, with its arguments. They are created one at a time, and
// each is announced as "clCreateKernel(NAME)", so that one kernel's failure is laid at its door.
std::vector<KernelFacts> describe_kernels(const OpenDevice& open, const BuiltProgram& built);

}  // namespace clprobe
