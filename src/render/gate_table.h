#pragma once

#include <string>

#include "clprobe/gate.h"
#include "render/terminal.h"

namespace clprobe {

// A tally for each device and what was let through; then what was not, and how to accept it.
std::string render_gate(const GateResult& result, const Style& style);

// "The gate failed: 2 failed, 1 undecided, 40 passed."
std::string gate_headline(const GateResult& result);

}  // namespace clprobe
