#include "compiler/compiler.h"

namespace clprobe {

std::vector<FeatureProbe> compiler_probes() {
  std::vector<FeatureProbe> all;
  for (const auto part : {attribute_probes, generic_probes, language_probes}) {
    for (FeatureProbe& probe : part()) all.push_back(std::move(probe));
  }
  return all;
}

bool reject_if_failed(const CaseOutcome& tried, FeatureResult& result) {
  const Outcome& outcome = tried.outcome;
  if (!outcome.failure) return false;
  result.result = Support::rejected;
  result.reason = outcome.build_refused()
                      ? "a kernel that uses it does not build"
                      : "a kernel that uses it fails: " + describe(*outcome.failure);
  result.failed_case = tried.name;
  result.failure = outcome.failure;
  return true;
}

}  // namespace clprobe
