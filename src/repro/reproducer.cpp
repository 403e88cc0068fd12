#include "repro/reproducer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "clprobe/errors.h"
#include "drivers/worker.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"

namespace clprobe {
namespace {

template <class Probe, class Result>
const Probe& probe_behind(const std::vector<Probe>& probes, const Result& result) {
  const auto probe = std::find_if(probes.begin(), probes.end(),
                                  [&](const Probe& each) { return each.info.id == result.probe; });
  if (probe == probes.end())
    throw UserError(fmt::format("the report is damaged: {} is listed with the wrong kind of probe",
                                result.probe));
  if (probe->revision != result.probe_revision) {
    throw UserError(
        fmt::format("the report has revision {} of {} and this clprobe has revision {}: audit "
                    "again, or use the clprobe that wrote it",
                    result.probe_revision, result.probe, probe->revision));
  }
  return *probe;
}

std::vector<TitledTrial> limit_trials(const Device& device, const LimitResult& result,
                                      bool thorough) {
  const LimitProbe& probe = probe_behind(limit_probes(), result);
  const auto reported = reported_figure(probe.info, device.properties);
  const std::optional<LimitPlan> plan = probe.plan(device.properties, reported.value_or(0));
  std::vector<TitledTrial> trials;
  const auto add = [&](std::uint64_t size, const char* then) {
    if (!plan ||
        size < std::max(plan->step, std::min(plan->control, reported.value_or(kNoLimit))) ||
        size > std::min(plan->cap, kNoLimit / 8)) {
      throw UserError(fmt::format(
          "the report is damaged: {} never tries a size of {} on this device", result.probe, size));
    }
    trials.push_back(
        {fmt::format("{} at {}, which {}:", result.probe, quantity(size, probe.info.unit), then),
         probe.trial_at(device.properties, size, result.seed, thorough)});
  };
  if (result.works) add(*result.works, "worked");
  add(result.failure->size.value_or(0), "failed");
  return trials;
}

std::vector<TitledTrial> feature_trials(const Device& device, const FeatureResult& result) {
  for (Case& each :
       probe_behind(feature_probes(), result).cases_for(device.properties, result.seed)) {
    if (each.name == result.failed_case)
      return {{fmt::format("{}, {}:", result.probe, each.name), std::move(each.trial)}};
  }
  throw UserError(fmt::format("the report is damaged: {} has no case '{}' on this device",
                              result.probe, result.failed_case));
}

[[noreturn]] void nothing_to_repeat(const Report& report, const std::string& probe) {
  std::vector<std::string> failed;
  const auto collect = [&](const auto& results) {
    for (const auto& result : results) {
      if (result.failure && std::count(failed.begin(), failed.end(), result.probe) == 0 &&
          failed.size() < 100) {
        failed.push_back(result.probe);
      }
    }
  };
  for (const Device* device : report.devices()) {
    collect(device->limits);
    collect(device->features);
  }
  throw UserError(fmt::format(
      "the report has no failed trial of {}; {}", probe,
      failed.empty() ? "no probe failed in it" : "these failed: " + join(failed, ", ")));
}

}  // namespace

Reproducer reproducer_for(const Report& report, const std::string& probe) {
  // As long as a build may take, and for a sweep of every word as long as a whole probe.
  const double seconds = std::max(report.options.timeout * kSlowFactor,
                                  report.options.thorough ? report.options.probe_time : 0);
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) {
      Reproducer reproducer{probe, platform.name, device.name,
                            static_cast<unsigned>(std::ceil(std::clamp(seconds, 1.0, 86400.0)))};
      if (const LimitResult* limit = device.limit(probe); limit != nullptr && limit->failure) {
        reproducer.trials = limit_trials(device, *limit, report.options.thorough);
      } else if (const FeatureResult* feature = device.feature(probe);
                 feature != nullptr && feature->failure) {
        reproducer.trials = feature_trials(device, *feature);
      }
      if (!reproducer.trials.empty()) return reproducer;
    }
  }
  nothing_to_repeat(report, probe);
}

}  // namespace clprobe
