#pragma once

#include <string>

#include "clprobe/gate.h"
#include "render/views.h"

namespace clprobe {

// "The gate failed: 2 failed, 1 undecided, 40 passed."
std::string gate_headline(const GateResult& result);

// What `check` decided when it made this report.
doc::Section recorded_gate(const Report& report, Detail detail);

}  // namespace clprobe
