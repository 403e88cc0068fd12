#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "clprobe/report.h"

namespace clprobe {

inline constexpr std::size_t kMaxJsonDepth = 64;

struct JsonInput {
  std::optional<Report> report;
  std::string error;  // without a report: what is wrong with the JSON; empty if there is none
  std::size_t error_line = 0;
};

// Looks for a saved report or for `clinfo --json` among whatever else the text holds. Throws
// UserError for a report that is valid JSON and cannot be read.
JsonInput read_json_input(std::string_view text);

// Whether the text is a saved report, or the start of one.
bool is_report_json(std::string_view text);

}  // namespace clprobe
