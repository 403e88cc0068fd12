#pragma once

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

// What one compiler makes of one file.
struct Build {
  DeviceKernels device;               // with only the figures that the compiler itself gives
  std::vector<KernelUsage> declared;  // what the source's declarations give, built or not
  Needs program;                      // of the file as a whole
};

// Nothing is launched.
class Builder {
 public:
  struct Settings {
    bool is_offline = false;  // its figures need no calibration
    bool wants_uses = false;  // `Build::program` will be judged by what it uses
    bool for_others = false;  // on devices with other extensions
  };

  Builder(const Properties& device, Compile compile, Settings settings)
      : device_(device), compile_(std::move(compile)), settings_(settings) {}

  Build build(const KernelSource& source);

 private:
  Outcome build_users_program(const KernelSource& source) const;
  Outcome with_fatal_kernels_skipped(Outcome outcome, const KernelSource& source) const;
  std::optional<Program> with_other_options(const KernelSource& source, Outcome& outcome,
                                            DeviceKernels& device) const;
  const DeviceKernels& calibration();
  void measure(Program program, const std::vector<KernelFacts>& kernels, DeviceKernels& device);
  void read_declarations(const KernelSource& source, const Program& program,
                         const std::vector<KernelFacts>& kernels, Build& build) const;

  const Properties& device_;
  Compile compile_;
  Settings settings_;
  std::optional<DeviceKernels> calibration_;
};

}  // namespace clprobe
