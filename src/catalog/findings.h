#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/finding.h"

namespace clprobe {

// What a finding's id stands for. Ids are part of the contract: add them, never rename them.
struct FindingInfo {
  std::string_view id;
  std::string_view meaning;        // for `explain` and the reference page
  std::string_view advice;         // what to do, unless the rule knows better
  Impact impact = Impact::common;  // who meets it, unless the rule knows better
  Harm harm = Harm::other;
};

// The catalogue's parts, one file each.
std::span<const FindingInfo> host_finding_infos();
std::span<const FindingInfo> driver_finding_infos();
std::span<const FindingInfo> specification_finding_infos();
std::span<const FindingInfo> suspicious_finding_infos();
std::span<const FindingInfo> habit_finding_infos();
std::span<const FindingInfo> probe_finding_infos();
std::span<const FindingInfo> compiler_finding_infos();
std::span<const FindingInfo> kernel_finding_infos();  // in the user's source
std::span<const FindingInfo> gate_finding_infos();

struct FindingGroup {
  std::string_view title;
  std::span<const FindingInfo> findings;
};

std::vector<FindingGroup> finding_groups();
std::vector<FindingInfo> all_finding_infos();
const FindingInfo* find_finding_info(std::string_view id);

// The impact and the harm are the catalogue's, and so is the advice if `advice` is empty. An id
// that is not in the catalogue is a bug.
Finding make_finding(std::string_view id, std::string_view subject, Severity severity,
                     std::string message, std::string advice = {});

}  // namespace clprobe
