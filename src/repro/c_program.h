#pragma once

#include <string>
#include <vector>

#include "clprobe/trial.h"

namespace clprobe {

struct TitledTrial {
  std::string title;  // printed before it runs
  Trial trial;
};

struct Reproducer {
  std::string probe;
  std::string platform_name;
  std::string device_name;
  unsigned seconds_allowed = 0;  // for one trial, before it counts as hung
  std::vector<TitledTrial> trials;
};

// A C99 program that runs the trials in order, and exits 0 only if all pass. Text from a report
// appears only inside escaped string literals.
std::string c_program(const Reproducer& reproducer);

}  // namespace clprobe
