#pragma once

// Everywhere that the gate's result goes.

#include <string>

#include "cli/output.h"
#include "clprobe/gate.h"

namespace clprobe {

struct CheckOutput {
  Output report;
  std::string junit;  // empty for none

  // Call before the work starts: throws UserError if something could not be written.
  void check() const;

  // Under GitHub Actions, also the annotations and the job summary.
  void write(Report judged, GateResult result) const;
};

}  // namespace clprobe
