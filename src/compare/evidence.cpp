#include "compare/evidence.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/units.h"
#include "registry.h"

namespace clprobe {
namespace {

bool is_consistent(const LimitResult& limit) {
  const bool sized = limit.works && limit.reported;
  const bool fails_only_above = !limit.failure || limit.failure->size > limit.works;
  switch (limit.verdict) {
    case Verdict::verified:
      return sized && limit.works == limit.reported && fails_only_above;
    case Verdict::above:
      return sized && limit.works > limit.reported && fails_only_above;
    case Verdict::partial:
      return sized && limit.works <= limit.reported && !limit.failure;
    case Verdict::measured:
      return limit.works && fails_only_above;
    case Verdict::below:
      return limit.failure.has_value();
    case Verdict::unsupported:
      return !limit.failure;
    case Verdict::broken:
    case Verdict::inconclusive:
      break;
  }
  return true;
}

}  // namespace

std::string contradiction(const LimitResult& limit) {
  if (is_consistent(limit)) return "";
  const auto amount = [&](const std::optional<std::uint64_t>& size) {
    return size ? quantity(*size, limit.unit) : "no size";
  };
  return fmt::format("it is called {}, with {} working of {} reported and {}",
                     name_of(limit.verdict), amount(limit.works), amount(limit.reported),
                     limit.failure ? "a failure at " + amount(limit.failure->size) : "no failure");
}

std::string contradiction(const FeatureResult& feature) {
  if (feature.result == Support::not_run) return "it is listed, but was not run";
  if (feature.result == Support::broken || feature.result == Support::inconclusive) return "";
  const std::string called = fmt::format("its result is \"{}\"", name_of(feature.result));
  for (const CaseResult& one : feature.cases) {
    if (one.result == Support::broken) return fmt::format("{}, but {} is broken", called, one.id);
  }
  if (feature.result != Support::works) return "";
  if (feature.failure) return called + ", but it has a failure";
  const auto works = [](const CaseResult& one) { return one.result == Support::works; };
  return feature.cases.empty() || std::any_of(feature.cases.begin(), feature.cases.end(), works)
             ? ""
             : called + ", but none of its cases works";
}

std::vector<CaseResult> known_cases(const FeatureResult& feature, const Device& device) {
  if (!feature.cases.empty()) return feature.cases;
  std::vector<CaseResult> cases = cases_of(feature, device.properties);
  std::erase_if(cases, [](const CaseResult& one) { return one.result == Support::not_run; });
  return cases;
}

bool is_left_out(const CaseResult& one) {
  return one.result == Support::not_run && one.stopped_by != Stop::memory_budget;
}

bool is_starved(const LimitResult& limit, const Device& device) {
  return std::any_of(device.findings.begin(), device.findings.end(), [&](const Finding& finding) {
    return finding.id == "memory-unavailable" && finding.subject == limit.probe;
  });
}

std::uint64_t rounding_of(const ProbeInfo& probe, const Device& device) {
  const auto unit = device.rounded.find(std::string(probe.query));
  return unit == device.rounded.end() || unit->second == 0 ? 0 : unit->second - 1;
}

bool only_fails(const Device& device) {
  bool failed = false;
  for (const LimitResult& limit : device.limits) {
    const bool fails = limit.verdict == Verdict::broken || limit.verdict == Verdict::inconclusive;
    if (!fails && limit.works > 0U) return false;
    failed |= fails;
  }
  const auto works = [](const auto& one) { return one.result == Support::works; };
  for (const FeatureResult& feature : device.features) {
    if (works(feature) || std::any_of(feature.cases.begin(), feature.cases.end(), works))
      return false;
    failed |= feature.result == Support::broken || feature.result == Support::inconclusive;
  }
  return failed;
}

bool fails_smoke(const Device& device) {
  const FeatureResult* smoke = device.feature(kSmokeProbe);
  return smoke != nullptr && smoke->result == Support::broken;
}

bool is_dead(const Device& device) {
  if (fails_smoke(device)) return true;
  const bool one_fault = device.limits.empty() && device.features.size() == 1 &&
                         device.features.front().result == Support::broken;
  return only_fails(device) && !one_fault;
}

}  // namespace clprobe
