#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>

#include "kernel/diagnostics.h"
#include "kernel/problems.h"

namespace clprobe {
namespace {

constexpr const char* kConstantSizeGuard =
    "#ifdef LEGACY_AMD\n"
    "#define MAX_CONSTANT_SIZE(n) __attribute__((max_constant_size(n)))\n"
    "#else\n"
    "#define MAX_CONSTANT_SIZE(n)\n"
    "#endif\n";

KernelProblem failed_build(const KernelCheck& check, const DeviceKernels& device) {
  KernelProblem problem{.cause = "build", .severity = Severity::error, .devices = {device.id}};
  if (device.builds_without_werror) {
    problem.cause = "werror";
    problem.message = "The file builds without -Werror, which turns its warnings into errors.";
    problem.advice = "Mend the warnings above, or leave out -Werror.";
  } else if (has_placed_error(check, device)) {
    problem.message = "The file does not build.";
    problem.advice = "Mend the errors above.";
  } else if (device.failure->died()) {
    problem.cause = "compiler-crash";
    problem.message =
        fmt::format("On this file {}, twice, though it builds a trivial kernel.", device.reason);
    problem.advice =
        "No source should do that to a compiler. Cut the file down until it builds, to find what "
        "to avoid, and tell the driver's maintainers.";
  } else if (device.failure->code == CL_INVALID_BUILD_OPTIONS) {
    problem.cause = "options";
    problem.message = "The driver refuses the build options.";
    problem.advice = "Check --options. Some drivers take no quotes or spaces in a value.";
  } else {
    problem.message = fmt::format("The file does not build: {}.", device.reason);
    problem.advice = "See the driver's own words above, if it gave any.";
  }
  return problem;
}

// The devices whose compilers complain of max_constant_size, rather than quote a line that has it.
std::vector<std::string> strangers_to_constant_size(const KernelCheck& check) {
  std::vector<std::string> ids;
  for (const Diagnostic& one : check.diagnostics) {
    if (one.message.find("attribute") != std::string::npos &&
        one.message.find("max_constant_size") != std::string::npos) {
      ids.insert(ids.end(), one.devices.begin(), one.devices.end());
    }
  }
  return ids;
}

}  // namespace

std::vector<KernelProblem> build_problems(const KernelCheck& check) {
  std::vector<KernelProblem> problems;
  const std::vector<std::string> strangers = strangers_to_constant_size(check);
  for (const DeviceKernels& device : check.devices) {
    if (device.build == BuildStatus::failed) {
      problems.push_back(failed_build(check, device));
    } else if (device.build == BuildStatus::inconclusive) {
      problems.push_back(
          {.cause = "inconclusive",
           .message = fmt::format("The file was not checked: {}.", device.reason),
           .advice = "Run again with -v, or `clprobe audit` to try the device itself.",
           .devices = {device.id}});
    } else if (device.kernels.empty()) {
      problems.push_back({.cause = "no-kernel",
                          .message = "The file builds, but defines no kernel.",
                          .advice = "If an #if hides its kernels, give the -D in --options.",
                          .devices = {device.id}});
    }
    if (std::count(strangers.begin(), strangers.end(), device.id) == 0) continue;
    problems.push_back(
        {.cause = "max-constant-size",
         .message = "Only AMD's compiler before ROCm knew the attribute max_constant_size. Others "
                    "ignore it with a warning, which -Werror makes an error.",
         .advice = "It was only a hint, and is safe to drop. To keep it for that compiler, pass "
                   "-DLEGACY_AMD there alone, and write MAX_CONSTANT_SIZE(65536) in its place "
                   "after this guard, which builds everywhere:",
         .example = kConstantSizeGuard,
         .devices = {device.id}});
  }
  return problems;
}

}  // namespace clprobe
