#include "catalog/findings.h"

#include <stdexcept>

#include "model/lists.h"

namespace clprobe {

std::vector<FindingGroup> finding_groups() {
  return {{"Findings on the installation", host_finding_infos()},
          {"Findings on drivers", driver_finding_infos()},
          {"Findings on queries and the specification", specification_finding_infos()},
          {"Findings on suspicious figures", suspicious_finding_infos()},
          {"Findings on drivers' habits", habit_finding_infos()},
          {"Findings of probes", probe_finding_infos()},
          {"Findings on compilers", compiler_finding_infos()},
          {"Findings about your kernels", kernel_finding_infos()},
          {"Findings of the gate", gate_finding_infos()}};
}

std::vector<FindingInfo> all_finding_infos() {
  std::vector<FindingInfo> all;
  for (const FindingGroup& group : finding_groups()) {
    all.insert(all.end(), group.findings.begin(), group.findings.end());
  }
  return all;
}

const FindingInfo* find_finding_info(std::string_view id) {
  static const std::vector<FindingInfo> all = all_finding_infos();
  return find_in(all, id, &FindingInfo::id);
}

Finding make_finding(std::string_view id, std::string_view subject, Severity severity,
                     std::string message, std::string advice) {
  const FindingInfo* info = find_finding_info(id);
  if (info == nullptr) throw std::logic_error("no such finding: " + std::string(id));
  if (advice.empty()) advice = info->advice;
  return {.id = std::string(id),
          .subject = std::string(subject),
          .severity = severity,
          .message = std::move(message),
          .advice = std::move(advice),
          .impact = info->impact,
          .harm = info->harm};
}

}  // namespace clprobe
