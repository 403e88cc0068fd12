#pragma once

#include <string>

#include "clprobe/gate.h"

namespace clprobe {

// A suite for each device and a case for each check, those of a probe's cases too. An undecided
// check is an <error>, so that no dashboard shows it as green; one that was accepted is <skipped>.
std::string render_junit(const GateResult& result);

}  // namespace clprobe
