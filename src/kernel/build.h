#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/needs.h"
#include "clprobe/outcome.h"
#include "clprobe/report.h"
#include "fit/inquiry.h"
#include "kernel/source.h"

namespace clprobe {

inline constexpr const char* kTrivialKernel =
    "__kernel void control(__global uint *out) { *out = 1; }";

// A driver's compiler or an offline one. It builds a program and describes its kernels. The label
// names the build in the verbose log.
using Compile = std::function<Outcome(const Program&, const std::string& label)>;

// What one compiler makes of one file.
struct Build {
  DeviceKernels device;               // with only the figures that the compiler itself gives
  std::vector<KernelUsage> declared;  // what the source's declarations give, built or not
  Needs program;                      // of the file as a whole
};

// Nothing is launched.
class Builder {
 public:
  struct Terms {
    bool is_offline = false;   // its figures need no calibration
    bool wants_words = false;  // `Build::program` will be judged by what it uses
    bool for_others = false;   // on devices with other extensions
  };

  Builder(const Properties& device, Compile compile, Terms terms)
      : device_(device), compile_(std::move(compile)), terms_(terms) {}

  Build build(const KernelSource& source);

 private:
  Outcome build_users_program(const KernelSource& source) const;
  Outcome with_fatal_kernels_skipped(Outcome outcome, const KernelSource& source) const;
  std::optional<Program> mended(const KernelSource& source, Outcome& outcome,
                                DeviceKernels& device) const;
  const DeviceKernels& calibration();
  void measure(Program program, const std::vector<KernelFacts>& kernels, DeviceKernels& device);
  Answers ask(const KernelSource& source, const Program& program, const Questions& questions) const;
  Needs words_of(const KernelSource& source, const Program& program,
                 const std::vector<std::string>& kernels, const Branches& taken) const;
  void read_declarations(const KernelSource& source, const Program& program,
                         const std::vector<KernelFacts>& kernels, Build& build) const;

  const Properties& device_;
  Compile compile_;
  Terms terms_;
  std::optional<DeviceKernels> calibration_;
};

}  // namespace clprobe
