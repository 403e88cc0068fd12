#pragma once

#include <string>

#include "clprobe/report.h"
#include "repro/c_program.h"

namespace clprobe {

// The trials that show the probe's failure on the first device where it failed. They are made anew
// from the probe's id, sizes and seed: a report is untrusted, and holds no code. Throws UserError
// if there is no such failure, or if this release's probe would not give the same trial.
Reproducer reproducer_for(const Report& report, const std::string& probe);

}  // namespace clprobe
