#pragma once

// Recording a baseline, and making a run on live devices comparable with it.

#include <cstdint>
#include <string>

#include "clprobe/report.h"

namespace clprobe {

// For the run that a baseline will record. Caps its default memory budget at a round figure, which
// a later run can afford with a third less of the host's memory free.
void prepare_for_baseline(RunOptions& run, std::uint64_t host_available);

// For a run that is checked against the baseline. It gets the baseline's memory budget and --deep,
// and what stopped a card there runs last, so that it cuts no other probe short.
void follow_baseline(RunOptions& run, const Report& baseline);

// Whether a fault stopped a card before the end of its run, where a check would put it.
bool stopped_a_card_early(const Report& report);

// A report with only what is compared, one line for each property and result, so that two runs on
// one machine give the same text. It reads as any other report.
std::string short_baseline(Report report);

}  // namespace clprobe
