#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "clprobe/report.h"
#include "render/views.h"

namespace clprobe {

// A report's findings by impact and then severity, one for each cause.
struct FindingSections {
  doc::Blocks common;
  doc::Blocks others;
  std::string left_out;  // "2 cosmetic findings"; empty if there is none
};

// Briefly, only common warnings and errors are told in full. Up to `most_others` get their message
// alone, and the rest are counted.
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
