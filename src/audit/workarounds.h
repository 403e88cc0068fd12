#pragma once

#include "audit/lane.h"
#include "cases/results.h"

namespace clprobe {

// Runs the batch's kernels that a compiler may have got wrong again, without optimisation and under
// each switch that this driver documents, and notes in `runs` which of those cured them.
void try_workarounds(const Batch& batch, CaseRuns& runs, Lane& lane);

}  // namespace clprobe
