#pragma once

// Reports of the first release have no `cases`: a feature had a few named trials and one result.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/results.h"

namespace clprobe {

// The name of the trial that covered this case, which `failed_case` still gives.
std::optional<std::string> first_release_name(std::string_view case_id);

// Puts its probes where its reports had them, and newer ones after them.
void keep_first_release_order(std::vector<FeatureResult>& features);

}  // namespace clprobe
