// How much several buffers may hold together. All are arguments of one kernel, so that the driver
// cannot page one out to make room for the next.

#include <algorithm>

#include "limits/limits.h"

namespace clprobe {
namespace {

Trial total_trial(const TrialParameters& parameters, std::uint64_t buffers, bool is_constant) {
  const std::uint64_t words = parameters.size / kWordBytes;
  const std::uint64_t share = (words + buffers - 1) / buffers;
  const std::uint64_t whole = kWholeWords * buffers;
  const bool sampled = words > whole && !parameters.thorough;
  const std::uint64_t middle = pattern(parameters.seed, 0) % (share / 2 + 1) + kSampleRun;
  Trial trial{
      program_from("limits/totals.cl", is_constant ? "-DSPACE=__constant" : "-DSPACE=__global")};
  trial.program.source.insert(0, each_macro(buffers));

  // Each buffer is sampled at both ends and at one seeded place.
  std::vector<std::uint64_t> starts;
  std::vector<Argument> arguments;
  for (std::uint64_t first = 0; arguments.size() < buffers; first += share) {
    const std::uint64_t own = std::min(share, words - first);
    Memory buffer{.access = Access::read_only, .bytes = own * kWordBytes};
    for (const std::uint64_t offset : {std::uint64_t{0}, middle, own - kSampleRun}) {
      starts.push_back(first + offset);
      buffer.contents.push_back({offset, kSampleRun, parameters.seed, first + offset});
    }
    if (!sampled) buffer.contents = {pattern_words(parameters.seed, own, first)};
    arguments.push_back(add_memory(trial, buffer));
  }
  arguments.push_back(word_argument(static_cast<std::uint32_t>(share)));
  arguments.push_back(word_argument(static_cast<std::uint32_t>(share >> 32U)));
  WordCheck(parameters, words, whole, starts).add_reader(trial, "totals", arguments);
  return trial;
}

LimitPlan total_plan(const Properties& device, std::uint64_t buffers) {
  LimitPlan plan = plan_in_bytes(device);
  plan.control *= 4 * buffers;  // enough that the last buffer has words of its own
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
