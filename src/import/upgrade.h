#pragma once

// A report of an earlier release gets what today's have, once, as it is read. Nothing else knows of
// older forms, and nothing else reads a sentence that clprobe wrote.

#include <vector>

#include "clprobe/report.h"

namespace clprobe {

struct Case;

// Leaves a report of this release as it is.
void upgrade_report(Report& report);

// Takes from a failure's sentence the fields that it lacks. `tried` is its case, if that is known.
void upgrade_failure(Failure& failure, const Case* tried = nullptr);

// What the feature's one result says of today's cases. Those that it leaves open are left out.
std::vector<CaseResult> cases_of_first_release(const FeatureResult& feature,
                                               const Properties& device);

}  // namespace clprobe
