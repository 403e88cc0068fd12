#pragma once

// Every probe, in the order in which a report lists them.

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "cases/case.h"
#include "clprobe/options.h"
#include "clprobe/probe.h"
#include "clprobe/report.h"

namespace clprobe {

// It runs before the others, and if it fails they are skipped.
inline constexpr std::string_view kSmokeProbe = "smoke";

// Its `details` sort the device's extensions into "tried", "macro_only" and "untried".
inline constexpr std::string_view kExtensionsProbe = "extensions";

// Not in any report: its cases are what the attribute probes are compared with.
inline constexpr std::string_view kAttributeControls = "attribute-controls";

const std::vector<LimitProbe>& limit_probes();
const std::deque<FeatureProbe>& feature_probes();  // compiler probes too
const FeatureProbe& attribute_controls();
std::vector<ProbeInfo> all_probe_infos();

// Null if there is none.
const FeatureProbe* find_feature_probe(std::string_view id);
const Case* find_case(std::string_view id);

// Adds the probes of a user's file, and returns their ids. Call it before any audit starts.
// Throws UserError, naming the line.
std::vector<std::string> add_user_probes(const std::string& file, std::string_view text);

// Of a feature or compiler probe; empty for any other id.
std::vector<CaseInfo> case_infos(std::string_view probe);

// "images" for "images/copy-2d", and for "images".
inline std::string_view probe_of(std::string_view id) { return id.substr(0, id.find('/')); }

// Whether the plainest kernel was tried, and is broken.
bool fails_smoke(const Device& device);

// Whether it was asked for and never started. A case that is about a large object may be left to
// the memory budget without that.
bool is_cut_off(const CaseResult& each);

// Sets the feature's result, reason and failure from its cases.
void sum_up_cases(FeatureResult& feature);

// Throws UserError, naming the nearest, unless `name` is the id of a probe or a case, or a group.
void require_probe_name(const std::string& name);

// Whether --probe, --skip, --deep and --beyond put the probe in the run. A deep one that --probe
// names needs no --deep.
bool is_selected(const ProbeInfo& probe, const RunOptions& options);
bool is_case_selected(const ProbeInfo& probe, std::string_view case_id, const RunOptions& options);

}  // namespace clprobe
