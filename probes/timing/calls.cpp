#include "timing/calls.h"

#include <fmt/format.h>

#include "kit.h"
#include "timing/trial_builder.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kCallsPerStep = 4;
constexpr std::uint32_t kCallSteps = 128;

struct Calls {
  std::string kernel;
  std::uint32_t addend;

  Timing operator()(TrialBuilder& builder, std::uint32_t effort) const {
    const Load load(builder.device(), effort, kCallSteps);
    const Argument keys = builder.buffer(2 * kWordBytes, [&](const Argument& fresh) {
      builder.add_tiles("set_keys", {fresh, word_argument(0), word_argument(addend)}, 1);
    });
    return {builder.add_checked(kernel, {keys, word_argument(load.steps)}, load.tiles,
                                addend * kCallsPerStep * load.steps),
            {},
            load.item_steps() * kCallsPerStep};
  }
};

}  // namespace

Design calls_design(const BenchSetup& setup) {
  Design design{"calls", "A function of two operations, called in a loop", "Gcall/s",
                timing_program("calls.cl", "", "")};
  for (const auto& [pointers, suffix] : {std::pair{"plain", ""}, {"qualified", kQualified}}) {
    const std::size_t in_place = design.contenders.size();
    for (const auto& [form, name] : {std::pair{"in_place", kInPlace},
                                     {"function", kPlainFunction},
                                     {"inlined", kAlwaysInline},
                                     {"outlined", kNoInline}}) {
      // A form is held against the work in place, and that against its unqualified twin.
      const std::size_t baseline = design.contenders.size() == in_place ? 0 : in_place;
      design.contenders.push_back(
          {std::string(name) + suffix,
           {},
           design.contenders.empty() ? std::nullopt : std::optional(baseline),
           Load::most_effort(setup.device, kCallSteps),
           Calls{fmt::format("call_{}_{}", form, pointers), pattern(setup.seed, 0) | 1U}});
    }
  }
  return design;
}

}  // namespace clprobe
