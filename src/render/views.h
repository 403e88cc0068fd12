#pragma once

// What each command shows, as a document for any format.

#include <string_view>

#include "clprobe/report.h"
#include "render/document.h"

namespace clprobe {

enum class Detail {
  brief,  // what matters, for a terminal
  full,   // everything
  wide,   // everything, with room for many devices side by side
};

// Verdicts, limits and findings. Without probe results: findings, what to run, and the claims.
doc::Document audit_view(const Report& report, Detail detail);

// Every property, as clinfo lists them, and then the findings.
doc::Document info_view(const Report& report, Detail detail);

doc::Document bench_view(const Report& report, Detail detail);

// These five need the report's `kernel`, `watch`, `replay`, `fuzz` and `gate`.
doc::Document kernel_view(const Report& report, Detail detail);
doc::Document watch_view(const Report& report, Detail detail);
doc::Document replay_view(const Report& report, Detail detail);
doc::Document fuzz_view(const Report& report, Detail detail);
doc::Document gate_view(const Report& report, Detail detail);

// For `watch`, with or without --replay.
doc::Document watch_and_replay_view(const Report& report, Detail detail);

// The view of the command that made the report, under the gate's verdict if it has one.
doc::Document saved_view(const Report& report, Detail detail);

// Whether the text is a watch_view that was printed, in any format.
bool is_printed_watch_view(std::string_view text);

}  // namespace clprobe
