#include "rules/rules.h"

#include <algorithm>

#include "catalog/findings.h"
#include "rules/compiler.h"
#include "rules/inspection.h"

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

std::vector<Finding> joined_findings(const std::vector<std::vector<Finding>>& groups) {
  std::vector<Finding> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::vector<Finding> judge_host_and_platforms(const Report& report) {
  FindingList findings;
  inspect_host(report, findings);
  for (const Platform& platform : report.platforms) {
    if (platform.devices.empty() && has_unselected_devices(report, platform)) continue;
    Inspection at(report, platform, nullptr, findings);
    for (const auto inspect : {inspect_queries, inspect_strings, inspect_lists, inspect_platform}) {
      inspect(at);
    }
  }
  return findings.take();
}

std::vector<Finding> judge_properties(const Report& report, const Platform& platform,
                                      const Device& device) {
  FindingList findings;
  Inspection at(report, platform, &device, findings);
  for (const auto inspect : {inspect_queries, inspect_minimums, inspect_required, inspect_strings,
                             inspect_lists, inspect_languages, inspect_consistency,
                             inspect_optional_features, inspect_suspicious, inspect_habits}) {
    inspect(at);
  }
  return findings.take();
}

}  // namespace

void apply_rules(Report& report) {
  replace_findings(report.findings,
                   joined_findings({judge_drivers(report), judge_host_and_platforms(report),
                                    judge_compilers(report)}));
  for (Platform& platform : report.platforms) {
    for (Device& device : platform.devices) {
      replace_findings(device.findings, joined_findings({judge_probes(device),
                                                         judge_properties(report, platform, device),
                                                         judge_compiler(device)}));
    }
  }
}

}  // namespace clprobe
