#include <algorithm>

#include "limits/limits.h"

namespace clprobe {
namespace {

// Mesa's CPU drivers end a work-item's loops after 65,535 iterations in all. This many words over
// a group of 32, the least that they allow, take a quarter of that.
constexpr std::uint64_t kLocalWindow = 256 * kKiB;
constexpr std::uint64_t kLocalGroup = 64;

LimitPlan local_plan(const Properties& device, std::uint64_t reported, bool is_static) {
  LimitPlan plan = plan_in_bytes(device);
  plan.cap = 64 * kMiB;
  plan.bytes_each =
      std::max<std::uint64_t>(1, device.number("CL_DEVICE_MAX_COMPUTE_UNITS").value_or(1));
  plan.checked_whole = kLocalWindow * kWordBytes;
  plan.build_each_size = is_static;
  // What the kernel is said to use beyond what was asked for is the driver's own overhead.
  plan.kernel_promise = [reported](std::uint64_t size, const KernelFacts& kernel) {
    const std::uint64_t overhead = std::max(size, kernel.local_bytes.value_or(0)) - size;
    return (reported - std::min(reported, overhead)) / kWordBytes * kWordBytes;
  };
  return plan;
}

Trial local_trial(const TrialParameters& parameters, bool is_static) {
  Trial trial{program_from("limits/local_memory.cl", is_static ? words_option(parameters) : "")};
  const WordCheck check(parameters, parameters.size / kWordBytes, kLocalWindow, kLocalWindow);
  check.add_to(trial, [&](const std::vector<Argument>& sample, std::uint32_t /*count*/) {
    const std::vector arguments =
        is_static ? sample : std::vector{local_argument(parameters.size)} + sample;
    return std::vector{one_group(parameters.device, is_static ? "local_static" : "local_memory",
                                 arguments, kLocalGroup)};
  });
  return trial;
}

LimitProbe local_probe(std::string_view id, std::string_view about, bool is_static) {
  return {
      .info = {.id = id, .about = about, .query = "CL_DEVICE_LOCAL_MEM_SIZE", .unit = "bytes"},
      .plan = [=](const Properties& device,
                  std::uint64_t reported) { return local_plan(device, reported, is_static); },
      .trial =
          [=](const TrialParameters& parameters) { return local_trial(parameters, is_static); }};
}

}  // namespace

LimitProbe local_memory_probe() {
  return local_probe("local-memory",
                     "Has a work-group write a __local argument and read it back across a barrier. "
                     "The promise is the figure less what the driver says the kernel needs itself.",
                     false);
}

LimitProbe local_static_probe() {
  return local_probe("local-static",
                     "As local-memory, with a __local array declared in the kernel.", true);
}

}  // namespace clprobe
