#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "fit/language.h"
#include "fit/resources.h"
#include "kernel/diagnostics.h"
#include "kernel/judge.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr const char* kConstantSizeGuard =
    "#ifdef LEGACY_AMD\n"
    "#define MAX_CONSTANT_SIZE(n) __attribute__((max_constant_size(n)))\n"
    "#else\n"
    "#define MAX_CONSTANT_SIZE(n)\n"
    "#endif\n";

// The sentence that names it, and what to do.
struct LikelyCause {
  std::string sentence;
  std::string advice;
};

LikelyCause cause_in(const Needs& needs, const Need& need, const KnownDevice& known) {
  const ResourceInfo& info = info_of(need.resource);
  const std::string amount = quantity(need.amount, info.unit);
  const std::string advice = kernel_finding(info.cause, "", Severity::note, "").advice;
  if (need.resource == Resource::constant_data) {
    const auto reported = known.device->properties.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
    return {fmt::format(" The likely cause is its __constant table data, {} in all.", amount) +
                (reported >= need.amount
                     ? fmt::format(" The device reports a constant buffer of {}, but that is for "
                                   "arguments, and promises nothing for a table in the source.",
                                   scaled_bytes(*reported))
                     : ""),
            advice};
  }
  if (need.resource == Resource::private_memory) {
    return {fmt::format(" The likely cause is the private array data of {}, {} for each work-item.",
                        needs.subject, amount),
            advice};
  }
  return {
      fmt::format(" The likely cause is that {} needs {} {}.", needs.subject, amount, info.what),
      advice};
}

// Whether it is large, and the device promises nothing that covers it.
bool is_suspect(const Need& need, const Ceiling& ceiling) {
  if (need.resource == Resource::private_memory) return need.amount > kLargePrivateBytes;
  const ResourceInfo& info = info_of(need.resource);
  return info.unit == "bytes" && need.amount > info.minimum &&
         (!ceiling.safe || need.resource == Resource::constant_data);
}

// What is over the device's limit comes before what is merely large. `kernel` is empty for any.
LikelyCause likely_cause(const std::vector<Needs>& all, const std::string& kernel,
                         const KnownDevice& known) {
  LikelyCause found;
  std::uint64_t largest = 0;
  for (const Needs& needs : all) {
    if (!kernel.empty() && needs.subject != kernel) continue;
    for (const Need& need : needs.amounts) {
      const Ceiling ceiling = ceiling_of(need.resource, known);
      if (need.amount > ceiling.safe.value_or(need.amount)) return cause_in(needs, need, known);
      if (!is_suspect(need, ceiling) || need.amount <= largest) continue;
      largest = need.amount;
      found = cause_in(needs, need, known);
    }
  }
  return found;
}

KernelFinding failed_build(const DeviceKernels& device, const std::vector<Diagnostic>& said,
                           const std::vector<Needs>& needs, const KnownDevice& known) {
  const auto error = [&](std::string_view cause, std::string message, const std::string& advice) {
    KernelFinding finding =
        kernel_finding(cause, "", Severity::error, std::move(message), {device.id});
    if (!advice.empty()) finding.advice = advice;
    return finding;
  };
  if (!device.failure) return error("spir-v", "The device does not take SPIR-V.", "");
  if (device.builds_without_werror) {
    return error("werror", "The file builds without -Werror, which turns its warnings into errors.",
                 "");
  }
  if (!device.builds_with.empty()) {
    return error("build", fmt::format("The file builds only with {}.", device.builds_with),
                 "Add that to the build options. Without a -cl-std, drivers compile OpenCL C 1.x.");
  }
  if (const std::string missing = missing_extension(said, known.device->properties);
      !missing.empty()) {
    return error(
        "build",
        fmt::format("The file does not build. It needs {}, which the device lacks.", missing),
        kernel_finding("extension", "", Severity::note, "").advice);
  }
  if (has_error(said)) return error("build", "The file does not build.", "");
  if (device.failure->code == CL_INVALID_BUILD_OPTIONS)
    return error("options", "The driver refuses the build options.", "");
  const LikelyCause cause = likely_cause(needs, "", known);
  if (device.failure->died()) {
    return error("compiler-crash",
                 fmt::format("On this file {}, twice, though it builds a trivial kernel.{}",
                             device.reason, cause.sentence),
                 cause.advice);
  }
  return error(
      "build", fmt::format("The file does not build: {}.{}", device.reason, cause.sentence),
      cause.advice.empty() ? "See the compiler's own words above, if it gave any." : cause.advice);
}

KernelFinding failed_creation(const KernelUsage& kernel, const std::vector<Needs>& needs,
                              const KnownDevice& known) {
  const LikelyCause cause = likely_cause(needs, kernel.name, known);
  const bool may_be_the_host = kernel.failure->code == CL_OUT_OF_HOST_MEMORY;
  KernelFinding finding = kernel_finding(
      "create", kernel.name,
      may_be_the_host && cause.sentence.empty() ? Severity::warning : Severity::error,
      fmt::format("The file builds, but this kernel cannot be created: {}.{}",
                  describe(*kernel.failure), cause.sentence),
      {known.device->id});
  if (!cause.advice.empty()) finding.advice = cause.advice;
  return finding;
}

// Whether its compiler complains of max_constant_size, rather than quotes a line that has it.
bool complains_of_constant_size(const DeviceKernels& device,
                                const std::vector<Diagnostic>& diagnostics) {
  return std::ranges::any_of(diagnostics, [&](const Diagnostic& one) {
    return one.message.find("attribute") != std::string::npos &&
           one.message.find("max_constant_size") != std::string::npos &&
           contains(one.devices, device.id);
  });
}

KernelFinding unknown_constant_size(const std::string& device) {
  KernelFinding finding =
      kernel_finding("max-constant-size", "", Severity::warning,
                     "Only AMD's compiler before ROCm knew the attribute max_constant_size. "
                     "Others ignore it with a warning, which -Werror makes an error.",
                     {device});
  finding.advice =
      "It was only a hint, and is safe to drop. To keep it for that compiler, pass -DLEGACY_AMD "
      "there alone, and write MAX_CONSTANT_SIZE(65536) in its place after this guard, which "
      "builds everywhere:";
  finding.example = kConstantSizeGuard;
  return finding;
}

}  // namespace

std::string missing_extension(const std::vector<Diagnostic>& said, const Properties& device) {
  for (const Diagnostic& error : said) {
    if (!may_fail_build(error)) continue;
    for (const std::string& word : split(error.message, " ',;()")) {
      const bool is_named = word.starts_with("cl_") || word.starts_with("__opencl_c_");
      const bool is_quoted = error.message.find("'" + word + "'") != std::string::npos;
      const bool speaks_of_support = error.message.find("support") != std::string::npos ||
                                     error.message.find("extension") != std::string::npos;
      if (is_named && speaks_of_support && offers(device, word) != true) return word;
      std::string behind = is_quoted ? extension_behind(word == "half" ? "half2" : word) : "";
      if (!behind.empty() && offers(device, behind) == false) return behind;
    }
  }
  return "";
}

std::vector<KernelFinding> build_problems(const DeviceKernels& device,
                                          const std::vector<Diagnostic>& diagnostics,
                                          const std::vector<Needs>& needs,
                                          const KnownDevice& known) {
  std::vector<KernelFinding> problems;
  if (device.build == BuildStatus::failed) {
    problems.push_back(failed_build(device, said_by(diagnostics, device), needs, known));
  } else if (device.build == BuildStatus::inconclusive) {
    problems.push_back(kernel_finding("inconclusive", "", Severity::warning,
                                      fmt::format("The file was not checked: {}.", device.reason),
                                      {device.id}));
  } else if (device.kernels.empty()) {
    problems.push_back(kernel_finding("no-kernel", "", Severity::warning,
                                      "The file builds, but defines no kernel.", {device.id}));
  }
  for (const KernelUsage& kernel : device.kernels) {
    if (kernel.failure) problems.push_back(failed_creation(kernel, needs, known));
  }
  if (complains_of_constant_size(device, diagnostics))
    problems.push_back(unknown_constant_size(device.id));
  return problems;
}

}  // namespace clprobe
