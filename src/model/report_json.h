#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "clprobe/report.h"

namespace clprobe {

// The report as docs/report.schema.json describes it, ending in a newline.
std::string report_to_json(const Report& report);

// Throws UserError, naming the field, where the JSON is not a report that this release can read.
Report report_from_json(const nlohmann::json& json);

}  // namespace clprobe
