// What -d, --probe and --skip let through.

#include <algorithm>
#include <map>

#include "cases/registry.h"
#include "compare/evidence.h"
#include "fit/resources.h"
#include "gate/check_list.h"
#include "model/selection.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

// Leaves the feature as a run of the chosen cases would have. False if none of them has a result.
bool narrow_cases(FeatureResult& feature, const RunOptions& asked) {
  bool narrowed = false;
  for (CaseResult& one : feature.cases) {
    if (is_asked_for(one.id, asked)) continue;
    one = {.id = one.id, .impact = one.impact, .clause = one.clause, .revision = one.revision};
    narrowed = true;
  }
  if (!narrowed) return true;
  const auto was_run = [](const CaseResult& one) {
    return one.result != Support::not_run || one.stopped_by != Stop::none;
  };
  sum_up_cases(feature);
  return std::ranges::any_of(feature.cases, was_run);
}

}  // namespace

bool is_asked_for(std::string_view id, const RunOptions& asked) {
  const ProbeInfo* info = known_probe(probe_of(id));
  if (info == nullptr) return asked.probes.empty();
  const RunOptions choice{.probes = asked.probes,
                          .skip = asked.skip,
                          .user_probes = asked.user_probes,
                          .deep = true,
                          .beyond = true};
  return id == info->id ? is_selected(*info, choice) : is_case_selected(*info, id, choice);
}

bool is_asked_for(const DeviceRef& device, const RunOptions& asked) {
  return asked.devices.empty() ||
         std::ranges::any_of(asked.devices, [&](const std::string& selector) {
           return selects(selector, *device.platform, *device.device);
         });
}

void add_smoke_results(Report& report, const std::function<Report()>& smoke_run) {
  std::vector<Device*> in_doubt = report.devices();
  std::erase_if(in_doubt, [](const Device* device) {
    return device->feature(kSmokeProbe) != nullptr || !only_fails(*device);
  });
  if (in_doubt.empty()) return;
  const Report tried = smoke_run();
  std::map<std::pair<std::string, std::string>, const FeatureResult*> results;
  for (const Device* device : tried.devices())
    results[{device->id, device->name}] = device->feature(kSmokeProbe);
  for (Device* device : in_doubt) {
    if (const FeatureResult* smoke = results[{device->id, device->name}])
      device->features.insert(device->features.begin(), *smoke);
  }
  apply_rules(report);
}

void narrow_probes(Report& report, const RunOptions& asked) {
  for (Device* device : report.devices()) {
    std::erase_if(device->limits,
                  [&](const LimitResult& limit) { return !is_asked_for(limit.probe, asked); });
    std::vector<FeatureResult> kept;
    for (FeatureResult& feature : device->features) {
      if (is_asked_for(feature.probe, asked) && narrow_cases(feature, asked))
        kept.push_back(std::move(feature));
    }
    device->features = std::move(kept);
  }
  apply_rules(report);
}

}  // namespace clprobe
