#include <fmt/format.h>

#include "kit.h"
#include "timing/spaces.h"
#include "timing/trial_builder.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kFewestElements = 16;
constexpr std::uint32_t kMostElements = 256;
constexpr std::uint32_t kUpdatesPerItem = 16384;

}  // namespace

Design private_array_design(const BenchSetup& setup) {
  Design design{"private-array", "Updating a private array of floats, by its size", "GB/s"};
  std::string kernels;
  const auto add = [&](const char* name, std::string_view index, std::uint32_t elements,
                       std::optional<std::size_t> baseline) {
    kernels += fmt::format("PRIVATE_ARRAY({}, {})\n", index, elements);
    const std::string kernel = fmt::format("private_{}_{}", index, elements);
    design.contenders.push_back(
        {name, elements * kWordBytes, baseline,
         Load::most_effort(setup.device, kUpdatesPerItem / elements),
         [=](TrialBuilder& builder, std::uint32_t effort) -> Timing {
           const Load load(builder.device(), effort, kUpdatesPerItem / elements);
           const std::uint32_t sum = elements * (elements - 1) / 2 + elements * load.steps;
           return {builder.add_checked(
                       kernel, {word_argument(load.steps), float_argument(1), float_argument(1)},
                       load.tiles, sum),
                   {},
                   load.item_steps() * elements * kWordBytes};
         }});
  };
  for (std::uint32_t elements = kFewestElements; elements <= kMostElements; elements *= 2) {
    add(kFixedIndex, "fixed", elements, {});
  }
  add(kComputedIndex, "computed", kFewestElements, 0);
  design.program = timing_program("private_array.cl", "", kernels);
  return design;
}

}  // namespace clprobe
