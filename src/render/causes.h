#pragma once

// A report's findings as a reader wants them: each cause once, and the worst first.

#include <vector>

#include "render/overview.h"

namespace clprobe {

// Findings that have one cause, on the devices that have just those.
struct Cause {
  std::vector<const Finding*> findings;
  std::vector<PlacedDevice> devices;  // none for the machine and its platforms

  const Finding& first() const { return *findings.front(); }
};

std::vector<Cause> causes_of(const Report& report);

}  // namespace clprobe
