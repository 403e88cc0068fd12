#pragma once

#include <optional>

#include "catalog/properties.h"
#include "clprobe/report.h"
#include "repro/trial_code.h"

namespace clprobe {

// Asks one query and prints the answer. It fails for as long as the driver fails the query as it
// did in the report, or else gives the report's answer. Empty if the report has neither.
std::optional<ReproCode> query_code(const PropertyInfo& query, const Properties& answers,
                                    const Failure* failure);

}  // namespace clprobe
