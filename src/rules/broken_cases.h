#pragma once

// From a device's broken cases to one finding for each cause.

#include <map>
#include <string>
#include <vector>

#include "cases/weights.h"
#include "clprobe/report.h"

namespace clprobe {

struct BrokenCase {
  const CaseResult* result = nullptr;
  const Case* known = nullptr;  // null for a user's case, and for one of another release
  Weight weight;
};

BrokenCase weighed(const CaseResult& result, const Properties& device);

// Gives each broken case the impact of what failed in it.
void weigh_broken_cases(Device& device);

// Trials that failed in the very same way have one cause, whatever they were about.
class CausesBySymptom {
 public:
  // The cause of the first failure with this symptom, or else `own`. An empty symptom is like no
  // other.
  std::string cause_of(const std::string& symptom, const std::string& own);

 private:
  std::map<std::string, std::string> causes_;
};

// Empty unless the driver died, and said why.
std::string symptom_of_death(const Failure& failure);

std::vector<Finding> judge_broken_cases(const Device& device, CausesBySymptom& causes);

}  // namespace clprobe
