#include <fmt/format.h>

#include <bit>

#include "kit.h"
#include "timing/trial_builder.h"
#include "timing/widths.h"

namespace clprobe {
namespace {

constexpr std::uint32_t kMadChains = 4;
constexpr std::uint32_t kHeadStarts = 16 + 32 + 48;
constexpr std::uint32_t kMadSteps = 32;
// For a scalar. A wider type repeats less, so that a step is about the same work at every width.
constexpr std::uint32_t kMadRepeats = 64;

}  // namespace

Design arithmetic_design(const BenchSetup& setup) {
  Design design{"arithmetic", "Multiply-adds, by vector width", "GFLOP/s"};
  std::string kernels;
  for (const std::uint32_t width : kVectorWidths) {
    const std::string type = vector_type("float", width);
    const std::uint32_t repeats = std::bit_floor(kMadRepeats / width);
    const std::uint32_t mads = kMadChains * repeats;
    kernels += fmt::format("ARITHMETIC({}, {}, {})\n", type, width, repeats);
    design.contenders.push_back(
        {type,
         {},
         width == 1 ? std::nullopt : std::optional<std::size_t>(0),
         Load::most_effort(setup.device, kMadSteps),
         [width, mads](TrialBuilder& builder, std::uint32_t effort) -> Timing {
           const Load load(builder.device(), effort, kMadSteps);
           return {builder.add_checked(
                       fmt::format("arithmetic_{}", width),
                       {word_argument(load.steps), float_argument(1), float_argument(1)},
                       load.tiles, width * (kHeadStarts + mads * load.steps)),
                   {},
                   load.item_steps() * mads * width * 2};
         }});
  }
  design.program = timing_program("arithmetic.cl", "", kernels);
  return design;
}

}  // namespace clprobe
