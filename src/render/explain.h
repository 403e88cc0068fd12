#pragma once

// The catalogue of probes, findings and properties, for the terminal and as the reference page.

#include <string>
#include <string_view>

#include "render/terminal.h"

namespace clprobe {

// Every probe's and finding's id, each with the start of its explanation.
std::string render_explain_list(const Style& style);

// A probe, a finding or a property. Throws UserError, naming the nearest, for anything else.
std::string render_explanation(std::string_view id, const Style& style);

// docs/reference.md.
std::string render_reference_page();

}  // namespace clprobe
