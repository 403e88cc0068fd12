#include <algorithm>
#include <bit>
#include <set>
#include <string>

#include "cases/case_trial.h"
#include "cases/registry.h"
#include "gate/baseline.h"

namespace clprobe {
namespace {

// The cap must not keep a probe from a size that the policy requires.
void cap_host_memory(RunOptions& run, std::uint64_t cap) {
  constexpr std::uint64_t kLargestNeed = std::uint64_t{1} << 60U;
  for (const auto& [probe, sizes] : run.required_sizes) {
    for (const std::uint64_t size : sizes)
      cap = std::max(cap, 2 * std::bit_ceil(std::min(size, kLargestNeed)));
  }
  if (!run.memory_budget) run.host_memory_budget = cap;
}

// The limit probes and cases during which a fault stopped the card.
std::set<std::string> card_stoppers(const Device& device) {
  std::set<std::string> ids;
  for (const Finding& finding : device.findings) {
    if (finding.id == "device-fault" && device.limit(finding.subject) != nullptr)
      ids.insert(finding.subject);
  }
  for (const FeatureResult& feature : device.features) {
    for (const CaseResult& one : feature.cases) {
      if (one.stopped_by == Stop::card_fault && one.failure) ids.insert(one.id);
    }
  }
  return ids;
}

}  // namespace

bool stopped_a_card_early(const Report& report) {
  const std::set<std::string> last(report.options.run_last.begin(), report.options.run_last.end());
  const auto stopped_early = [&](const Device* device) {
    const std::set<std::string> ids = card_stoppers(*device);
    return std::ranges::any_of(ids, [&](const std::string& id) {
      const Case* known = find_case(id);
      return !last.contains(id) && (known == nullptr || !is_risky(*known, device->properties));
    });
  };
  return std::ranges::any_of(report.devices(), stopped_early);
}

void prepare_for_baseline(RunOptions& run, std::uint64_t host_available) {
  cap_host_memory(run, std::bit_floor(host_available / 3));
}

void follow_baseline(RunOptions& run, const Report& baseline) {
  const RunOptions& recorded = baseline.options;
  if (!run.memory_budget) run.memory_budget = recorded.memory_budget;
  if (recorded.host_memory_budget) cap_host_memory(run, *recorded.host_memory_budget);
  run.deep = run.deep || recorded.deep;
  // A card that has two such faults shows only one in a run, so earlier ones are carried along.
  std::set<std::string> last(recorded.run_last.begin(), recorded.run_last.end());
  for (const Device* device : baseline.devices()) last.merge(card_stoppers(*device));
  run.run_last.assign(last.begin(), last.end());
}

}  // namespace clprobe
