#include "compare/evidence.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/registry.h"
#include "model/lists.h"

namespace clprobe {

std::string contradiction(const FeatureResult& feature) {
  if (feature.result == Support::not_run) return "it is listed, but was not run";
  if (feature.result == Support::broken || feature.result == Support::inconclusive) return "";
  const std::string called = fmt::format("its result is \"{}\"", name_of(feature.result));
  for (const CaseResult& one : feature.cases) {
    if (one.result == Support::broken) return fmt::format("{}, but {} is broken", called, one.id);
  }
  if (feature.result != Support::works) return "";
  if (feature.failure) return called + ", but it has a failure";
  return feature.cases.empty() || contains(feature.cases, Support::works, &CaseResult::result)
             ? ""
             : called + ", but none of its cases works";
}

bool is_left_out(const CaseResult& one) {
  return one.result == Support::not_run && one.stopped_by != Stop::memory_budget;
}

bool has_fault(const Device& device, std::string_view probe) {
  return std::ranges::any_of(device.findings, [&](const Finding& finding) {
    return finding.is_about(probe) && finding.severity > Severity::note;
  });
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
    if (works(feature) || std::ranges::any_of(feature.cases, works)) return false;
    failed |= feature.result == Support::broken || feature.result == Support::inconclusive;
  }
  return failed;
}

bool is_dead(const Device& device) {
  if (fails_smoke(device)) return true;
  const bool one_fault = device.limits.empty() && device.features.size() == 1 &&
                         device.features.front().result == Support::broken;
  return only_fails(device) && !one_fault;
}

}  // namespace clprobe
