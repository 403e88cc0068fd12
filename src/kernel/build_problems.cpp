#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "catalog/kernel_findings.h"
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

KernelFinding failed_build(const KernelCheck& check, const DeviceKernels& device) {
  const auto error = [&](std::string_view cause, std::string message) {
    return kernel_finding(cause, "", Severity::error, std::move(message), {device.id});
  };
  if (device.builds_without_werror) {
    return error("werror",
                 "The file builds without -Werror, which turns its warnings into errors.");
  }
  if (has_placed_error(check, device)) return error("build", "The file does not build.");
  if (device.failure->died()) {
    return error(
        "compiler-crash",
        fmt::format("On this file {}, twice, though it builds a trivial kernel.", device.reason));
  }
  if (device.failure->code == CL_INVALID_BUILD_OPTIONS) {
    return error("options", "The driver refuses the build options.");
  }
  KernelFinding finding =
      error("build", fmt::format("The file does not build: {}.", device.reason));
  finding.advice = "See the driver's own words above, if it gave any.";
  return finding;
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

KernelFinding kernel_finding(std::string_view cause, std::string_view kernel, Severity severity,
                             std::string message, std::vector<std::string> devices) {
  const std::string id = std::string(KernelFinding::kPrefix).append(cause);
  const auto infos = kernel_finding_infos();
  const auto info = std::find_if(infos.begin(), infos.end(),
                                 [&](const FindingInfo& each) { return each.id == id; });
  if (info == infos.end()) throw std::logic_error(id + " is not in the catalogue");
  KernelFinding finding;
  finding.id = id;
  finding.subject = kernel;
  finding.severity = severity;
  finding.message = std::move(message);
  finding.advice = info->advice;
  finding.cause = cause;
  finding.devices = std::move(devices);
  return finding;
}

std::vector<KernelFinding> build_problems(const KernelCheck& check) {
  std::vector<KernelFinding> problems;
  const std::vector<std::string> strangers = strangers_to_constant_size(check);
  for (const DeviceKernels& device : check.devices) {
    if (device.build == BuildStatus::failed) {
      problems.push_back(failed_build(check, device));
    } else if (device.build == BuildStatus::inconclusive) {
      problems.push_back(kernel_finding("inconclusive", "", Severity::warning,
                                        fmt::format("The file was not checked: {}.", device.reason),
                                        {device.id}));
    } else if (device.kernels.empty()) {
      problems.push_back(kernel_finding("no-kernel", "", Severity::warning,
                                        "The file builds, but defines no kernel.", {device.id}));
    }
    if (std::count(strangers.begin(), strangers.end(), device.id) == 0) continue;
    problems.push_back(
        kernel_finding("max-constant-size", "", Severity::warning,
                       "Only AMD's compiler before ROCm knew the attribute max_constant_size. "
                       "Others ignore it with a warning, which -Werror makes an error.",
                       {device.id}));
    problems.back().advice =
        "It was only a hint, and is safe to drop. To keep it for that compiler, pass -DLEGACY_AMD "
        "there alone, and write MAX_CONSTANT_SIZE(65536) in its place after this guard, which "
        "builds everywhere:";
    problems.back().example = kConstantSizeGuard;
  }
  return problems;
}

}  // namespace clprobe
