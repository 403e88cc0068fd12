#pragma once

// Every probe, in the order in which a report lists them.

#include <string>
#include <string_view>
#include <vector>

#include "clprobe/options.h"
#include "clprobe/probe.h"

namespace clprobe {

// It runs before the others, and if it fails they are skipped.
inline constexpr std::string_view kSmokeProbe = "smoke";

const std::vector<LimitProbe>& limit_probes();
const std::vector<FeatureProbe>& feature_probes();  // compiler probes too
std::vector<ProbeInfo> all_probe_infos();

// Throws UserError, naming the nearest, unless `name` is a probe's id or a group.
void require_probe_name(const std::string& name);

// Whether --probe, --skip and --beyond put the probe in the run.
bool is_selected(const ProbeInfo& probe, const RunOptions& options);

}  // namespace clprobe
