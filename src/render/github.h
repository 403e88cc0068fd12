#pragma once

// The gate's result for GitHub Actions.

#include <string>
#include <string_view>

#include "clprobe/gate.h"

namespace clprobe {

// A workflow command for each check that did not pass, and for each idle waiver. The worst
// come first, since GitHub shows only ten of a level.
std::string render_annotations(const GateResult& result);

// Markdown for the job's summary page, well under GitHub's limit of 1 MiB.
std::string render_job_summary(const GateResult& result);

// The runner obeys commands wherever it finds them in a job's log. This breaks up any that a
// driver's text would otherwise spell.
std::string without_workflow_commands(std::string_view text);

}  // namespace clprobe
