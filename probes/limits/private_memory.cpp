#include <algorithm>

#include "limits/limits.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kLargestPrivateGroup = 8192;

// `window` keeps a launch short, and a work-item's loops within Mesa's cap of 65,535 iterations.
LimitProbe private_probe(std::string_view id, std::string_view about, std::uint64_t items,
                         std::uint64_t window) {
  return {
      .info = {.id = id, .about = about, .unit = "bytes", .beyond_only = true},
      .plan =
          [=](const Properties& device, std::uint64_t /*reported*/) {
            LimitPlan plan = plan_in_bytes(device);
            plan.cap = 16 * kMiB;
            plan.checked_whole = window * kWordBytes;
            plan.build_each_size = true;
            // A GPU sets the array aside for every work-item that it could keep in flight.
            const std::uint64_t row = std::min(largest_row(device), kLargestPrivateGroup);
            const std::uint64_t units = device.number("CL_DEVICE_MAX_COMPUTE_UNITS").value_or(1);
            plan.bytes_each =
                device_type(device) == DeviceType::gpu ? 2 * row * units : std::min(items, row);
            return plan;
          },
      .trial =
          [=](const TrialParameters& parameters) {
            Trial trial{program_from("limits/private_memory.cl", words_option(parameters))};
            WordCheck(parameters, parameters.size / kWordBytes, window, window)
                .add_to(trial, [&](const auto& sample, std::uint32_t) {
                  return std::vector{one_group(parameters.device, "private_memory", sample, items)};
                });
            return trial;
          }};
}

}  // namespace

LimitProbe private_memory_probe() {
  return private_probe("private-memory",
                       "Finds the largest private array, up to 16 MiB, that a single work-item can "
                       "write and read back.",
                       1, 16 * kKiB);
}

LimitProbe private_memory_group_probe() {
  return private_probe(
      "private-memory-group",
      "Finds the largest private array that every work-item of the kernel's largest "
      "group can keep across a barrier. CPU drivers put them all on one thread's stack.",
      kLargestPrivateGroup, 256);
}

}  // namespace clprobe
