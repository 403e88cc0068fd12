#pragma once

// Every probe, in the order in which a report lists them.

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/options.h"

namespace clprobe {

enum class ProbeGroup { limits, features, compiler };
constexpr auto names_of(ProbeGroup /*tag*/) { return std::array{"limits", "features", "compiler"}; }

// What a probe is, apart from how it runs.
struct ProbeInfo {
  std::string_view id;
  ProbeGroup group = ProbeGroup::limits;
  std::string_view about;   // what it does, for `explain` and the reference page
  std::string_view query;   // the property that a limit probe tests; empty if none reports it
  std::size_t element = 0;  // which entry of that property, where it is a list
  std::string_view unit;    // of a limit probe's sizes
  bool beyond_only = false;
};

std::vector<ProbeInfo> all_probe_infos();

// Throws UserError, naming the nearest, unless `name` is a probe's id or a group.
void require_probe_name(const std::string& name);

// Whether --probe, --skip and --beyond put the probe in the run.
bool is_selected(const ProbeInfo& probe, const RunOptions& options);

}  // namespace clprobe
