#pragma once

#include <string>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

// Replaces the report's findings with those of today's rules. A finding whose id this release
// does not know is kept, and so are the unknown fields of one that is found again.
void apply_rules(Report& report);

// The rules on what drivers and probes did. Those on reported values are in inspection.h.
std::vector<Finding> judge_drivers(const Report& report);
std::vector<Finding> judge_probes(const Device& device);

// What the compiler probes' results mean to the author of portable kernels, on one device and
// across all. These are notes: what is standard and fails is judged with the other broken features.
std::vector<Finding> judge_compiler(const Device& device);
std::vector<Finding> judge_compilers(const Report& report);

// For a report whose devices -d has all left out.
Finding nothing_selected(const Report& report);

// What a finding shows of a driver's output as it died.
std::string last_words(const std::string& log);

}  // namespace clprobe
