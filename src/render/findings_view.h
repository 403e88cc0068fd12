#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "clprobe/report.h"
#include "render/views.h"

namespace clprobe {

// A report's findings, one for each cause, and in each section the worst first.
struct FindingSections {
  doc::Blocks faults;    // the warnings and errors that programs meet
  doc::Blocks others;    // notes, and what only a reader of the driver's description meets
  std::string left_out;  // "1 note and 2 cosmetic findings"; empty if there is none
};

// Briefly, what ordinary programs meet is told in full. Every other error, and every warning of a
// failed trial, gets a line. So do up to `most_others` of the rest, and what remains is counted.
FindingSections finding_sections(const Report& report, Detail detail,
                                 std::size_t most_others = SIZE_MAX);

// Every finding, in full.
doc::Blocks all_findings(const Report& report);

// For a report without devices: why there are none.
doc::Document no_device_view(const Report& report);

// A finding's sentences, what to do, and as code whatever the driver printed.
doc::Blocks message_blocks(std::string_view message, std::string_view advice,
                           std::string_view output = {});

}  // namespace clprobe
