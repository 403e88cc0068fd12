#include "kernel/build.h"

#include <fmt/core.h>

#include <algorithm>

#include "kernel/calibration.h"
#include "kernel/diagnostics.h"
#include "kernel/usage.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr const char* kUnoptimised = " -cl-opt-disable";

Outcome describe_program(Lane& lane, Program program, const std::string& label) {
  if (opencl_version(lane.target().device.properties) >= Version{1, 2})
    program.options += " -cl-kernel-arg-info";
  program.options = trim(program.options);
  return lane.run({.program = std::move(program), .describe_kernels = true}, label,
                  {.may_be_rejected = true});
}

// A compiler that names a place in the source has answered. Any other failure counts only if it
// comes again, and if the device can build something else.
Outcome build_users_program(Lane& lane, const KernelSource& source) {
  Outcome first = describe_program(lane, source.program, source.name);
  const std::vector<Diagnostic> said = read_build_log(first.build_log, source);
  const bool is_placed = std::any_of(said.begin(), said.end(), [](const Diagnostic& one) {
    return one.severity == Severity::error;
  });
  if (!first.failure || is_placed) return first;
  Outcome second = describe_program(lane, source.program, source.name + " again");
  if (second.passed()) {
    return {.undecided =
                Undecided{fmt::format("it failed once ({}) and then built", describe(first))}};
  }
  if (second.undecided) return second;
  const Outcome control = describe_program(
      lane, {"__kernel void control(__global uint *out) { *out = 1; }"}, "a trivial kernel");
  if (control.passed()) return second;
  return {.undecided = Undecided{"a trivial kernel does not build either: " + describe(control)}};
}

// Empty if the options do not have -Werror.
std::optional<Program> without_werror(Program program) {
  const std::string padded = " " + program.options + " ";
  program.options = replace_all(replace_all(padded, " -Werror ", "  "), " -Werror ", "  ");
  return program.options == padded ? std::nullopt : std::optional(program);
}

// Returns the program's kernels as built without optimisation, where private memory needs that.
std::vector<KernelFacts> calibrate(Lane& lane, Program program, DeviceKernels& device) {
  const Outcome known = describe_program(lane, {calibration_source()}, "kernels of known size");
  if (!known.passed()) {
    device.local_query =
        device.private_query = {.evidence = "could not be checked, since " + describe(known)};
    return {};
  }
  device.small_kernel_group = small_kernel_group(known.kernels);
  device.local_query = local_query_trust(known.kernels);
  device.private_query = private_query_trust(known.kernels);
  if (device.private_query.trust != Trust::inflated) return {};

  const QueryTrust plain = private_query_trust(
      describe_program(lane, {calibration_source(), kUnoptimised}, "the same, unoptimised")
          .kernels);
  if (plain.trust != Trust::reliable) {
    device.private_query.trust = Trust::useless;
    return {};
  }
  device.private_query.overhead = plain.overhead;
  program.options += kUnoptimised;
  return describe_program(lane, std::move(program), "the source, unoptimised").kernels;
}

void measure_kernels(Lane& lane, const Program& program, const std::vector<KernelFacts>& kernels,
                     DeviceKernels& device) {
  if (kernels.empty()) return;
  const std::vector<KernelFacts> unoptimised = calibrate(lane, program, device);
  for (const KernelFacts& facts : kernels) {
    const auto twin =
        std::find_if(unoptimised.begin(), unoptimised.end(),
                     [&](const KernelFacts& other) { return other.name == facts.name; });
    device.kernels.push_back(
        own_usage(device, facts, twin == unoptimised.end() ? std::nullopt : twin->private_bytes));
  }
}

}  // namespace

void build_kernels(Lane& lane, const KernelSource& source, DeviceKernels& device) {
  const Outcome outcome = build_users_program(lane, source);
  device.log = outcome.build_log;
  if (outcome.passed()) {
    device.build = BuildStatus::built;
    measure_kernels(lane, source.program, outcome.kernels, device);
    return;
  }
  device.reason = describe(outcome);
  if (outcome.undecided) return;
  device.build = BuildStatus::failed;
  device.failure = outcome.failure;

  const std::optional<Program> lenient = without_werror(source.program);
  if (!lenient || !outcome.build_refused()) return;
  const Outcome retried = describe_program(lane, *lenient, source.name + " without -Werror");
  device.builds_without_werror = retried.passed();
  if (retried.passed()) measure_kernels(lane, *lenient, retried.kernels, device);
}

}  // namespace clprobe
