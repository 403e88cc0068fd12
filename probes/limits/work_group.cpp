#include <fmt/format.h>

#include <algorithm>

#include "limits/limits.h"
#include "model/text.h"

namespace clprobe {
namespace {

using GroupShape = std::vector<std::uint64_t>;

// FPGA drivers report up to 2^31, which no launch should try.
constexpr std::uint64_t kLargestGroup = 65536;

GroupShape item_sizes(const Properties& device) {
  GroupShape sizes = device.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES").value_or(GroupShape());
  sizes.resize(3, 1);
  for (std::uint64_t& size : sizes) size = std::clamp<std::uint64_t>(size, 1, kLargestGroup);
  return sizes;
}

std::uint64_t volume(const GroupShape& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

// Exactly `items` work-items within the size of each dimension, in as few dimensions as will do.
// Past all that the dimensions can hold, which only --beyond asks for, a row.
std::optional<GroupShape> shape_of(std::uint64_t items, const GroupShape& sizes) {
  if (items <= sizes[0] || items > volume(sizes)) return GroupShape{items};
  for (std::uint64_t x = sizes[0]; x > 0; --x) {
    if (items % x != 0) continue;
    for (std::uint64_t y = std::min(sizes[1], items / x); y > 0; --y) {
      const std::uint64_t z = items / x / y;
      if (x * y * z == items && z <= sizes[2])
        return z == 1 ? GroupShape{x, y} : GroupShape{x, y, z};
    }
  }
  return std::nullopt;
}

std::uint64_t largest_group(const Properties& device) {
  return device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE").value_or(1);
}

// AMD's driver reports a second, larger limit, for a kernel that declares the size of its group.
std::uint64_t largest_declared_group(const Properties& device) {
  return std::max(largest_group(device),
                  device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD").value_or(0));
}

void declare_group(Program& program, GroupShape shape) {
  shape.resize(3, 1);
  program.source =
      replace_all(program.source, "__kernel",
                  fmt::format("__kernel __attribute__((reqd_work_group_size({}, {}, {})))",
                              shape[0], shape[1], shape[2]));
}

LimitPlan group_plan(std::uint64_t other_limit) {
  return {.cap = kLargestGroup,
          .other_limit = other_limit,
          .kernel_promise = [](std::uint64_t /*size*/, const KernelFacts& kernel) {
            return kernel.work_group_size.value_or(kNoLimit);
          }};
}

Trial group_trial(const TrialParameters& parameters, const GroupShape& shape) {
  Trial trial{program_from("limits/work_group.cl")};
  const std::vector arguments{word_argument(parameters.seed),
                              add_output(trial, pattern_words(parameters.seed, parameters.size))};
  trial.steps = {Launch{"work_group", arguments, shape, shape}};
  return trial;
}

}  // namespace

LimitProbe work_group_probe() {
  return {.info = {.id = "work-group",
                   .about = "Launches a tiny kernel as one work-group, in two or three dimensions "
                            "where one cannot hold it. The promise is the kernel's own limit.",
                   .query = "CL_DEVICE_MAX_WORK_GROUP_SIZE",
                   .unit = "work-items"},
          .plan =
              [](const Properties& device, std::uint64_t /*reported*/) {
                LimitPlan plan = group_plan(volume(item_sizes(device)));
                plan.fit = [sizes = item_sizes(device)](std::uint64_t items) {
                  while (!shape_of(items, sizes)) --items;
                  return items;
                };
                return plan;
              },
          .trial =
              [](const TrialParameters& parameters) {
                return group_trial(parameters,
                                   shape_of(parameters.size, item_sizes(parameters.device))
                                       .value_or(GroupShape{parameters.size}));
              }};
}

LimitProbe work_item_probe(std::string_view id, std::size_t axis) {
  return {
      .info =
          {.id = id,
           .about =
               "Launches one work-group that extends along this dimension alone, as far "
               "as the device's work-group limit allows. Where AMD's driver reports a larger limit "
               "for the hardware, the kernel reaches it with reqd_work_group_size. The promise is "
               "the kernel's own limit.",
           .query = "CL_DEVICE_MAX_WORK_ITEM_SIZES",
           .element = axis,
           .unit = "work-items"},
      .plan =
          [](const Properties& device, std::uint64_t /*reported*/) {
            LimitPlan plan = group_plan(largest_declared_group(device));
            plan.promised = largest_group(device);
            return plan;
          },
      .trial =
          [axis](const TrialParameters& parameters) {
            GroupShape shape(axis + 1, 1);
            shape[axis] = parameters.size;
            Trial trial = group_trial(parameters, shape);
            if (parameters.size > largest_group(parameters.device) &&
                parameters.size <= largest_declared_group(parameters.device))
              declare_group(trial.program, shape);
            return trial;
          }};
}

}  // namespace clprobe
