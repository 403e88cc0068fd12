#pragma once

// The gate's result for CI systems: JUnit's XML, and GitHub's annotations and job summary.

#include <string>

#include "clprobe/gate.h"

namespace clprobe {

// A suite for each device and a case for each check, those of a probe's cases too. An undecided
// check is an <error>, so that no dashboard shows it as green; one that was accepted is <skipped>.
std::string render_junit(const GateResult& result);

// A workflow command for each check that did not pass, and for each idle waiver. The worst
// come first, since GitHub shows only ten of a level.
std::string render_annotations(const GateResult& result);

// Markdown for the job's summary page, well under GitHub's limit of 1 MiB.
std::string render_job_summary(const GateResult& result);

}  // namespace clprobe
