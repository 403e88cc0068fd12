#include "rules/rules.h"

#include <algorithm>

#include "catalog/findings.h"

namespace clprobe {
namespace {

void replace_findings(std::vector<Finding>& stored, std::vector<Finding> today) {
  for (Finding& old : stored) {
    if (find_finding_info(old.id) == nullptr) {
      today.push_back(std::move(old));
    } else if (!old.unknown.empty()) {
      const auto again = std::find_if(today.begin(), today.end(), [&](const Finding& finding) {
        return finding.id == old.id && finding.subject == old.subject;
      });
      if (again != today.end()) again->unknown = std::move(old.unknown);
    }
  }
  stored = std::move(today);
}

}  // namespace

void apply_rules(Report& report) {
  replace_findings(report.findings, judge_drivers(report));
  for (Device* device : report.devices()) replace_findings(device->findings, judge_probes(*device));
}

}  // namespace clprobe
