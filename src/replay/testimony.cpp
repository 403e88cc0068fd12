#include "replay/testimony.h"

#include <CL/cl.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "model/elements.h"
#include "model/lists.h"

namespace clprobe {
namespace {

constexpr std::size_t kValuesInReproducer = 16;

ArgumentName argument_named(const LaunchFacts& facts, std::uint64_t index) {
  const std::vector<Parameter>& parameters = facts.leeway.parameters;
  return {index, parameters.size() == facts.launch.arguments.size() ? parameters[index].name : ""};
}

// The first argument that covers it.
std::size_t holder_of(const SavedLaunch& launch, const Place& place) {
  const auto holder = std::ranges::find_if(launch.arguments, [&](const SavedArgument& argument) {
    return argument.kind == SavedKind::memory && argument.memory == place.memory &&
           (launch.memory[place.memory].image || place.offset - argument.offset < argument.size);
  });
  return holder != launch.arguments.end() ? holder - launch.arguments.begin() : 0;
}

}  // namespace

std::size_t families_in(const Testimonies& testimonies) {
  std::set<std::string> families;
  for (const Testimony* each : testimonies) families.insert(each->from->family);
  return families.size();
}

std::vector<std::string> names_in(const Testimonies& testimonies) {
  std::vector<std::string> names;
  for (const Testimony* each : testimonies) {
    const auto is_same_at_hand = [&](const Testimony* other) {
      return other->runner != nullptr && other->from->is_same_as(*each->from);
    };
    if (!each->is_recorded || std::ranges::none_of(testimonies, is_same_at_hand))
      add_new(names, each->name);
  }
  return names;
}

ResultDifference difference_at(const LaunchFacts& facts, const Place& place, Testimonies all) {
  const std::size_t holder = holder_of(facts.launch, place);
  const std::uint64_t start = std::min(facts.launch.arguments.at(holder).offset, place.offset);
  ResultDifference difference{.argument = argument_named(facts, holder),
                              .element = (place.offset - start) / element_bytes(place.type),
                              .type = std::string(name_of(place.type))};
  std::erase_if(all, [](const Testimony* each) { return !each->result.outputs; });
  const auto bits_of = [&](const Testimony* each) {
    return MemoryReader(*each->result.outputs).bits(place);
  };
  while (!all.empty()) {
    Comparison comparison(facts, *all.front()->result.outputs);
    const auto others = std::stable_partition(all.begin(), all.end(), [&](const Testimony* each) {
      return comparison.gap(place, bits_of(each)) <= Gap::rounding;
    });
    difference.values.push_back(
        {element_text(place.type, bits_of(all.front())), names_in({all.begin(), others})});
    all.erase(all.begin(), std::max(others, all.begin() + 1));
  }
  return difference;
}

std::vector<WitnessedValue> witnessed_values(const Leeway& leeway, const std::vector<Place>& places,
                                             const MemoryFiles& right, const MemoryFiles& wrong) {
  std::vector<WitnessedValue> values;
  MemoryReader expected(right);
  MemoryReader seen(wrong);
  // Spread over all, since a fault may move from run to run.
  const std::size_t step = places.size() / kValuesInReproducer + 1;
  for (std::size_t i = 0; i < places.size(); i += step) {
    const Place& place = places[i];
    const double value = expected.value(place);
    const double distance = std::abs(seen.value(place) - value);
    const double tolerance = std::isfinite(distance) ? distance / 8 : std::abs(value) / 100;
    values.push_back({place.memory, place.offset, place.type, expected.bits(place),
                      leeway.floats && std::isfinite(value) ? tolerance : 0});
  }
  return values;
}

KernelDefect with_argument(KernelDefect defect, const LaunchFacts& facts,
                           const std::optional<MemoryFiles>& outputs) {
  if (defect.argument) defect.argument = argument_named(facts, defect.argument->index);
  if (defect.kind != DefectKind::write_to_read_only || !outputs) return defect;
  // Oclgrind gives no address for these.
  Comparison(facts, facts.inputs).each_difference(*outputs, [&](const Place& place, Gap /*gap*/) {
    if (facts.launch.memory[place.memory].access == CL_MEM_READ_ONLY)
      defect.argument = argument_named(facts, holder_of(facts.launch, place));
    return !defect.argument;
  });
  return defect;
}

}  // namespace clprobe
