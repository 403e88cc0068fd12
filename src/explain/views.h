#pragma once

#include <string>

#include "explain/lookup.h"
#include "render/document.h"

namespace clprobe {

doc::Document explanation_view(const Explanation& explanation);

// Every probe, benchmark and finding, each with the start of its text.
doc::Document topic_list_view();

// Every topic in full: docs/reference.md.
doc::Document reference_view();

// {"topics": [...], "related": [...]}. A probe's cases follow it.
std::string explanation_json(const Explanation& explanation);

}  // namespace clprobe
