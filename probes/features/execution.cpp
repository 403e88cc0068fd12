// What every device must do with a launch, and some do not.

#include <CL/cl.h>

#include <algorithm>

#include "features/features.h"

namespace clprobe {
namespace {

Program execution_program(const char* option) {
  return program_from("features/execution.cl", option);
}

std::vector<Case> timer_cases(const Properties& device, std::uint32_t seed) {
  if ((device.number("CL_DEVICE_QUEUE_PROPERTIES").value_or(0) & CL_QUEUE_PROFILING_ENABLE) == 0)
    return {};
  Trial trial;
  const Argument from = add_input(trial, pattern_words(seed, kCopiedWords));
  const Argument to = add_output(trial, pattern_words(seed, kCopiedWords));
  // Long against the timer's own resolution, which can be as coarse as the system's tick.
  const std::uint64_t tick =
      device.number("CL_DEVICE_PROFILING_TIMER_RESOLUTION").value_or(0) / 1'000'000;
  const auto pause = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(20 * tick, 40, 1000));
  trial.steps = {TimerCheck{add_copy_program(device, trial, from, to), pause}};
  return {{"against the wall clock", trial}};
}

std::vector<Case> long_loop_cases(const Properties& /*device*/, std::uint32_t seed) {
  constexpr std::uint32_t kRounds = 100'000;
  std::uint32_t state = seed;
  for (std::uint32_t i = 0; i < kRounds; ++i) state = (state ^ state >> 7U) * 33U + i;
  Trial trial{execution_program("-DLONG_LOOP")};
  const Memory out{.bytes = 2 * kWordBytes,
                   .expected = {labelled_word(0, kRounds, "iterations run"),
                                labelled_word(1, state, "the loop's result")}};
  trial.steps = {
      one_item("long_loop", {word_argument(seed), word_argument(kRounds), add_memory(trial, out)})};
  return {{"100,000 iterations", trial}};
}

std::vector<Case> global_id_cases(const Properties& device, std::uint32_t seed) {
  if (!is_at_least(device, {1, 1})) return {};
  std::vector<Case> cases;
  constexpr std::uint64_t kItems = 64;
  for (const unsigned power : {31U, 32U}) {
    if (power == 32 && pointer_bytes(device) == 4) continue;
    const std::uint64_t id = std::uint64_t{1} << power;
    // A whole group, since compilers that vectorise across work-items go wrong only there.
    Span low{.count = kItems, .label = "the id's low half"};
    for (std::uint64_t i = 0; i < kItems; ++i)
      low.words.push_back(static_cast<std::uint32_t>(id + i));
    const Span high{.offset = kItems,
                    .count = kItems,
                    .words = std::vector(kItems, static_cast<std::uint32_t>(id >> 32U)),
                    .label = "the id's high half"};
    const Memory out{.bytes = 3 * kItems * kWordBytes,
                     .expected = {labelled_word(2 * kItems, seed, "the seed"), low, high}};
    Trial trial{execution_program("-DGLOBAL_ID")};
    Launch launch =
        spread(device, "global_id", {word_argument(seed), add_memory(trial, out)}, kItems);
    launch.offset = id;
    trial.steps = {launch};
    cases.push_back({"a global offset of 2^" + std::to_string(power), trial});
  }
  return cases;
}

std::vector<Case> many_group_cases(const Properties& /*device*/, std::uint32_t seed) {
  constexpr std::uint64_t kGroups = 70'000;
  Trial trial{execution_program("-DGROUPS")};
  trial.steps = {Launch{"many_groups",
                        {word_argument(seed), add_output(trial, pattern_words(seed, kGroups))},
                        {kGroups},
                        {1}}};
  return {{"70,000 groups", trial}};
}

std::vector<Case> barrier_cases(const Properties& device, std::uint32_t seed) {
  // Half of local memory leaves room for the driver's own use of it.
  const std::uint64_t fitting =
      device.number("CL_DEVICE_LOCAL_MEM_SIZE").value_or(kKiB) / 2 / kWordBytes;
  const std::uint64_t items =
      std::clamp<std::uint64_t>(std::min(largest_row(device), fitting), 1, 65536);
  Trial trial{execution_program("-DBARRIER")};
  trial.steps = {one_group(device, "group_barrier",
                           {word_argument(seed), add_output(trial, pattern_words(seed, 64)),
                            local_argument(items * kWordBytes)},
                           items)};
  return {{"at the largest group", trial}};
}

}  // namespace

FeatureProbe profiling_timer_probe() {
  return feature_probe("profiling-timer",
                       "Runs two kernels a known time apart. Their timestamps must agree with the "
                       "host's clock to a quarter.",
                       timer_cases);
}

FeatureProbe long_loop_probe() {
  return feature_probe(
      "long-loop",
      "Runs a loop of 100,000 iterations in one work-item. Some drivers silently stop at 65,535.",
      long_loop_cases);
}

FeatureProbe large_global_id_probe() {
  return feature_probe(
      "large-global-id",
      "Checks get_global_id() under a global offset of 2^31 and, on a 64-bit device, of 2^32.",
      global_id_cases);
}

FeatureProbe many_groups_probe() {
  return feature_probe("many-groups",
                       "Launches more than 65,536 work-groups, a count that no query limits.",
                       many_group_cases);
}

FeatureProbe barrier_probe() {
  return feature_probe(
      "barrier", "Exchanges values through local memory across the kernel's largest work-group.",
      barrier_cases);
}

}  // namespace clprobe
