#pragma once

// The gate's result for GitHub Actions.

#include <string>

#include "clprobe/gate.h"

namespace clprobe {

// A workflow command for each check that did not pass, and for each idle waiver. The worst
// come first, since GitHub shows only ten of a level.
std::string render_annotations(const GateResult& result);

// Markdown for the job's summary page, well under GitHub's limit of 1 MiB.
std::string render_job_summary(const GateResult& result);

}  // namespace clprobe
