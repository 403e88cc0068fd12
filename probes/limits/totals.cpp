// How much several buffers may hold together. All are arguments of one kernel, so that the driver
// cannot page one out to make room for the next.

#include <fmt/core.h>

#include <algorithm>

#include "limits/limits.h"

namespace clprobe {
namespace {

Trial total_trial(const TrialParameters& parameters, std::uint64_t buffers, bool is_constant) {
  const std::string kernel = is_constant ? "constant_total" : "total_memory";
  const std::string space = is_constant ? "__constant" : "__global";
  Trial trial{program_of(
      fmt::format("__kernel void {}({}uint which, SAMPLE) {{\n"
                  "  uint i = get_global_id(0);\n"
                  "  if (i >= count) return;\n{}}}\n",
                  kernel, repeated(buffers, space + " uint *data{0},\n    "),
                  repeated(buffers, "  if (which == {0}) out[i] = data{0}[POSITION(i)];\n")))};

  const std::uint64_t words = parameters.size / kWordBytes;
  std::vector<WordCheck> checks;
  std::vector<Argument> data;
  for (std::uint64_t i = 0; i < buffers; ++i) {
    const std::uint64_t share = (words + i) / buffers;
    checks.emplace_back(
        TrialParameters{parameters.device, 0, pattern(parameters.seed, i), parameters.thorough},
        share);
    data.push_back(add_memory(trial, {.access = Access::read_only,
                                      .bytes = share * kWordBytes,
                                      .contents = checks.back().contents()}));
  }
  for (std::uint32_t i = 0; i < buffers; ++i)
    checks[i].add_reader(trial, kernel, data + std::vector{word_argument(i)});
  return trial;
}

LimitPlan total_plan(const Properties& device, std::uint64_t buffers) {
  LimitPlan plan = plan_in_bytes(device);
  plan.control *= buffers;
  plan.checked_whole *= buffers;
  return plan;
}

std::uint64_t constant_buffers(const Properties& device) {
  return std::clamp<std::uint64_t>(device.number("CL_DEVICE_MAX_CONSTANT_ARGS").value_or(1), 1, 8);
}

std::uint64_t global_buffers(const Properties& device) {
  const std::uint64_t total = device.number("CL_DEVICE_GLOBAL_MEM_SIZE").value_or(0);
  return std::clamp<std::uint64_t>(
      total / std::max<std::uint64_t>(1, largest_allocation(device)) + 1, 4, 24);
}

}  // namespace

LimitProbe constant_total_probe() {
  return {
      .info = {.id = "constant-total",
               .about =
                   "Finds how much up to eight __constant arguments of one kernel may hold "
                   "together, each within the reported size. Some drivers have one pool for all.",
               .unit = "bytes",
               .beyond_only = true},
      .plan =
          [](const Properties& device, std::uint64_t /*reported*/) {
            LimitPlan plan = total_plan(device, constant_buffers(device));
            const std::uint64_t each =
                std::min({device.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE").value_or(0),
                          largest_allocation(device), 1024 * kGiB});
            plan.cap =
                std::min(plan.cap, each / kWordBytes * kWordBytes * constant_buffers(device));
            return plan;
          },
      .trial =
          [](const TrialParameters& parameters) {
            return total_trial(parameters, constant_buffers(parameters.device), true);
          }};
}

LimitProbe total_memory_probe() {
  return {
      .info = {.id = "total-memory",
               .about = "Finds how much of global memory several buffers of one kernel may hold "
                        "together, to 1%. No share of it is promised to be free.",
               .query = "CL_DEVICE_GLOBAL_MEM_SIZE",
               .unit = "bytes",
               .beyond_only = true},
      .plan =
          [](const Properties& device, std::uint64_t reported) {
            LimitPlan plan = total_plan(device, global_buffers(device));
            plan.percent = 1;
            plan.promised = 0;
            plan.cap = std::min(plan.cap, reported);
            return plan;
          },
      .trial =
          [](const TrialParameters& parameters) {
            return total_trial(parameters, global_buffers(parameters.device), false);
          }};
}

}  // namespace clprobe
