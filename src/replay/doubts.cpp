#include "replay/doubts.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fit/fit.h"
#include "fit/inquiry.h"
#include "model/lists.h"
#include "model/units.h"

namespace clprobe {
namespace {

// Two roundings are a small sample of all that legal arithmetic can do.
constexpr double kRoundingMargin = 16;
constexpr std::size_t kMostPlacesKept = 4096;

struct VariationDoubt {
  Variation variation;
  const char* reason;
  const char* advice;
};

constexpr VariationDoubt kVariationDoubts[] = {
    {Variation::unwritten_private, "It comes from a variable that was never written.",
     "Give every variable and every member a value before it is read."},
    {Variation::unwritten_local, "The kernel seems to use local memory that was never written.",
     "Clear its local memory first, with a barrier after, and replay that with --source."},
    {Variation::undefined_values,
     "The kernel converts a float that is out of an integer's range, divides an integer by zero, "
     "gives mul24 more than 24 bits, or gives a NaN to min, max or clamp. Each device may do that "
     "in its own way.",
     "Use convert_TYPE_sat, a test of the divisor, * or fmin, and replay that with --source."},
    {Variation::flushed_denormals,
     "It depends on denormal numbers, which a device may flush to zero.",
     "Scale the values up, or keep them from coming that near to zero."},
    {Variation::reverse_order, "It depends on the order in which work-items run.",
     "Look for a missing barrier, or compare the results in a way that ignores their order."},
    {Variation::optimised,
     "Oclgrind's optimiser changes it too. That hints at undefined behaviour, such as signed "
     "overflow or a pointer cast to another type.",
     "Use unsigned types and as_TYPE, and replay that with --source."},
};

bool samples_loosely(const LaunchFacts& facts) {
  const SavedLaunch& launch = facts.launch;
  const bool reads_image = std::ranges::any_of(launch.memory, [](const SavedMemory& memory) {
    return memory.image && memory.access != CL_MEM_WRITE_ONLY;
  });
  const bool has_sampler = facts.leeway.has_samplers ||
                           contains(launch.arguments, SavedKind::sampler, &SavedArgument::kind);
  return reads_image && (!has_sampler || !facts.leeway.loose_sampling.empty() ||
                         std::ranges::any_of(launch.arguments, [](const SavedArgument& argument) {
                           return argument.sampler &&
                                  (argument.sampler->filter == CL_FILTER_LINEAR ||
                                   argument.sampler->addressing == CL_ADDRESS_NONE);
                         }));
}

Doubt branch_on(const std::string& macro) {
  return {
      fmt::format("The source branches on {}, so the compilers may not have built the same code.",
                  macro),
      "Keep only the branch that your device takes, and replay that with --source."};
}

// How far two values are apart, where a NaN is as far from any number as can be.
double distance_between(double a, double b) {
  if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
  return std::isfinite(a) && std::isfinite(b) ? std::abs(a - b) : HUGE_VAL;
}

}  // namespace

std::optional<Doubt> doubt_of_simulation(const LaunchFacts& facts) {
  const Leeway& leeway = facts.leeway;
  if (!leeway.compiler_macro.empty()) return branch_on(leeway.compiler_macro);
  if (leeway.is_read && leeway.groups && facts.launch.local.empty()) {
    return Doubt{
        "The kernel can tell the size of its groups, which the program leaves to each driver.",
        "Give the launch a local size, and record it again."};
  }
  return std::nullopt;
}

std::optional<Doubt> doubt_from_source(const LaunchFacts& facts) {
  const Leeway& leeway = facts.leeway;
  if (!leeway.is_read) {
    return Doubt{"The program is SPIR-V, which Oclgrind cannot check.",
                 "Record a run that builds it from OpenCL C."};
  }
  if (std::optional<Doubt> doubt = doubt_of_simulation(facts)) return doubt;
  if (!leeway.ordered_atomic.empty()) {
    return Doubt{fmt::format("The kernel's results may depend on the order of its {} calls, which "
                             "each device may choose.",
                             leeway.ordered_atomic),
                 "Check the program's own result in a way that ignores that order."};
  }
  if (!leeway.sub_group_function.empty()) {
    return Doubt{fmt::format("The kernel uses {}, and each device chooses its sub-groups' size.",
                             leeway.sub_group_function),
                 "Replay it on a device whose sub-groups have the same size."};
  }
  if (samples_loosely(facts)) {
    return Doubt{
        "The kernel filters an image, or may read outside one without clamping. The "
        "specification fixes neither result.",
        "Use CLK_FILTER_NEAREST and CLK_ADDRESS_CLAMP_TO_EDGE, and record it again."};
  }
  return std::nullopt;
}

std::optional<Doubt> doubt_of_device(const Leeway& leeway, const Properties& device) {
  for (const std::string& extension : leeway.assumed_extensions) {
    if (!has_extension(device, extension)) return branch_on(extension);
  }
  if (device.number("CL_DEVICE_ADDRESS_BITS") == 32U) {
    return Doubt{"That device's size_t has 32 bits, and Oclgrind's has 64.",
                 "Look for a size_t or a pointer whose width shows in the result."};
  }
  return std::nullopt;
}

std::uint64_t declared_private_bytes(const LaunchRequest& request, std::span<Runner> devices) {
  const std::vector<std::string> kernels{request.launch.kernel};
  std::uint64_t bytes = 0;
  for (const Program& unit : request.build.units) {
    const Outline outline = outline_of(unit.source, unit.options);
    const Questions questions{.arrays = arrays_of(outline, kernels)};
    if (questions.arrays.empty()) continue;
    for (Runner& device : devices) {
      const auto compile = [&](const Program& program, const std::string& /*label*/) {
        return device.build(program);
      };
      const Answers answers = Inquiry{outline, unit.options, kernels[0], compile}.ask(questions);
      bytes =
          std::max(bytes, declared_bytes(outline, answers, kernels, AddressSpace::private_memory));
      if (!answers.taken.empty()) break;
    }
  }
  return bytes;
}

std::optional<Doubt> doubt_of_private_memory(const SavedLaunch& launch, std::uint64_t bytes,
                                             const Properties& device) {
  const std::uint64_t items =
      launch.local.empty() ? std::min(work_items_in(launch.global),
                                      device.number("CL_DEVICE_MAX_WORK_GROUP_SIZE").value_or(1))
                           : work_items_in(launch.local);
  const bool is_cpu = !needs_caution(device);
  if (is_cpu ? bytes < kMuchPrivateMemory / std::max<std::uint64_t>(items, 1)
             : bytes <= kLargePrivateBytes)
    return std::nullopt;
  return Doubt{
      fmt::format("Each work-item has up to {} of private memory, and no amount is promised.{}",
                  scaled_bytes(bytes),
                  is_cpu ? " A CPU driver may keep a whole group's on one thread stack." : ""),
      is_cpu ? "Use smaller groups or a larger `ulimit -s`, or move its large private arrays to a "
               "__global buffer."
             : "Move its large private arrays to a __global buffer."};
}

const Simulation& Variations::operator[](Variation variation) {
  if (!done_.contains(variation))
    done_[variation] = referee_.vary(request_, facts_.leeway, variation, plain_);
  return done_.at(variation);
}

Dissent Variations::dissent_of(const MemoryFiles& odd, const MemoryFiles& witnessed) {
  Dissent dissent;
  const MemoryFiles& simulated = plain_.result.outputs.value();
  std::vector<MemoryReader> rounded;
  bool knows_rounding = true;
  for (const Variation variation : {Variation::rounding_up, Variation::rounding_down}) {
    if (!facts_.leeway.floats) break;
    const std::optional<MemoryFiles>& outputs = (*this)[variation].result.outputs;
    knows_rounding = knows_rounding && outputs;
    if (!outputs) continue;
    rounded.emplace_back(*outputs);
    Comparison(facts_, simulated).each_difference(*outputs, [&](const Place& /*place*/, Gap gap) {
      dissent.unstable += gap == Gap::far ? 1 : 0;
      return true;
    });
  }

  Comparison comparison(facts_, witnessed);
  MemoryReader before(facts_.inputs);
  MemoryReader plain(simulated);
  MemoryReader expected(witnessed);
  MemoryReader seen(odd);
  comparison.each_difference(odd, [&](const Place& place, Gap gap) {
    ++dissent.elements;
    const bool was_simulated = plain_.is_whole || plain.bits(place) != before.bits(place);
    double spread = 0;
    for (MemoryReader& each : rounded)
      spread = std::max(spread, distance_between(each.value(place), plain.value(place)));
    const double distance = distance_between(seen.value(place), expected.value(place));
    if (was_simulated && spread > 0 && distance <= kRoundingMargin * spread) return true;
    if (!dissent.first) dissent.first = place;
    if (gap == Gap::far && was_simulated && knows_rounding &&
        comparison.gap(place, plain.bits(place)) <= Gap::rounding &&
        ++dissent.far <= kMostPlacesKept)
      dissent.first_far.push_back(place);
    return true;
  });
  return dissent;
}

std::optional<Doubt> Variations::doubt_at(const std::vector<Place>& places) {
  const bool may_be_padding =
      facts_.leeway.may_pad && std::ranges::any_of(places, [&](const Place& place) {
        return !facts_.layouts[place.memory].is_known();
      });
  if (may_be_padding) {
    return Doubt{"It may be the padding of a struct: the source does not plainly show its layout.",
                 "Spell out the types of that argument, and replay that with --source."};
  }
  Comparison comparison(facts_, plain_.result.outputs.value());
  const bool has_local_memory =
      facts_.leeway.local_memory ||
      contains(facts_.launch.arguments, SavedKind::local, &SavedArgument::kind);
  for (const auto& [variation, reason, advice] : kVariationDoubts) {
    if (variation == Variation::unwritten_local && !has_local_memory) continue;
    if (variation == Variation::flushed_denormals && !facts_.leeway.floats) continue;
    const Simulation& varied = (*this)[variation];
    if (!varied.result.outputs) {
      // Its optimiser makes much that it cannot simulate.
      if (variation == Variation::optimised) continue;
      return Doubt{
          "Oclgrind could not make all its checks of the kernel: " + varied.result.reason + ".",
          "Cut the kernel down, and replay that with --source."};
    }
    if (varied.log.uses_unwritten || (varied.log.defect && is_invalid_access(*varied.log.defect)))
      return Doubt{reason, advice};
    if (variation == Variation::unwritten_local) continue;
    MemoryReader reader(*varied.result.outputs);
    for (const Place& place : places) {
      if (comparison.gap(place, reader.bits(place)) > Gap::rounding) return Doubt{reason, advice};
    }
  }
  return std::nullopt;
}

std::optional<Doubt> doubt_of_arithmetic(const Leeway& leeway, const Dissent& dissent,
                                         std::uint64_t changed_words) {
  if (!leeway.unbounded_error.empty()) {
    return Doubt{fmt::format("The kernel uses {}, which promises little or no accuracy.",
                             leeway.unbounded_error),
                 "Do without that, and record it again."};
  }
  // A quotient that is exact on Oclgrind may be an ulp less on a GPU, and then cross a threshold.
  const bool is_rare = leeway.inexact && dissent.far * 4 < changed_words;
  if (is_rare ||
      static_cast<double>(dissent.far) <= kRoundingMargin * static_cast<double>(dissent.unstable)) {
    return Doubt{
        "So few elements differ that rounding may have tipped a comparison or a conversion.",
        "Look at that element's inputs for a value that lies on a threshold."};
  }
  return std::nullopt;
}

}  // namespace clprobe
