#pragma once

// Whether something that failed before fails in the same way. The values that it got wrong and the
// call that it died in may vary from run to run, so only kinds, subjects and sizes are compared.

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "clprobe/results.h"

namespace clprobe {

struct FailureSummary {
  std::set<FailureKind> kinds;
  std::vector<std::string> subjects;  // in the order of their checks; none if they are not known
  bool may_omit_subjects = false;     // of an old report, which tells only the first
  // Of a limit: the sizes that were tried above its first failure, and how each of them failed.
  std::map<std::uint64_t, std::optional<FailureKind>> above;
  std::string unit;

  auto operator<=>(const FailureSummary&) const = default;
};

FailureSummary summary_of(const Failure& failure);
// The limit must have a failure.
FailureSummary summary_of(const LimitResult& limit);

struct NewFailure {
  std::string before;  // in words
  std::string after;
  bool worked_before = false;  // it is at a size that was seen to work
};

// "wrong-data in sin, sqrt".
std::string describe(const FailureSummary& summary);

// What fails in `after` that `before` does not account for.
std::optional<NewFailure> new_failure(const FailureSummary& before, const FailureSummary& after);

}  // namespace clprobe
