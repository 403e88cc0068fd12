#include "rules/rules.h"

#include <algorithm>
#include <map>

#include "catalog/findings.h"
#include "rules/broken_cases.h"
#include "rules/inspection.h"
#include "rules/replayed.h"

namespace clprobe {
namespace {

void replace_findings(std::vector<Finding>& stored, std::vector<Finding> today) {
  // What only a reader of the driver's description meets is never an error.
  for (Finding& finding : today) {
    if (finding.impact == Impact::cosmetic)
      finding.severity = std::min(finding.severity, Severity::warning);
  }
  std::map<std::pair<std::string, std::string>, UnknownFields> kept;
  for (Finding& old : stored) {
    if (find_finding_info(old.id) == nullptr) {
      today.push_back(std::move(old));
    } else if (!old.unknown.empty()) {
      kept[{old.id, old.subject}] = std::move(old.unknown);
    }
  }
  for (Finding& finding : today) {
    if (auto again = kept.extract({finding.id, finding.subject}))
      finding.unknown = std::move(again.mapped());
  }
  stored = std::move(today);
}

std::vector<Finding> joined_findings(const std::vector<std::vector<Finding>>& groups) {
  std::vector<Finding> all;
  for (const auto& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

std::vector<Finding> judge_host_and_platforms(const ReportIndex& report_index) {
  FindingList findings;
  inspect_host(report_index, findings);
  for (const Platform& platform : report_index.report.platforms) {
    if (platform.devices.empty() && report_index.has_unselected_devices(platform)) continue;
    Inspection at(report_index, platform, nullptr, findings);
    for (const auto inspect : {inspect_queries, inspect_strings, inspect_lists, inspect_platform}) {
      inspect(at);
    }
  }
  return findings.take();
}

std::vector<Finding> judge_properties(const ReportIndex& report_index, const Platform& platform,
                                      const Device& device) {
  FindingList findings;
  Inspection at(report_index, platform, &device, findings);
  for (const auto inspect : {inspect_queries, inspect_minimums, inspect_required, inspect_strings,
                             inspect_lists, inspect_languages, inspect_consistency,
                             inspect_optional_features, inspect_suspicious, inspect_habits}) {
    inspect(at);
  }
  return findings.take();
}

}  // namespace

void apply_rules(Report& report) {
  const ReportIndex report_index(report);
  replace_findings(report.findings,
                   joined_findings({judge_drivers(report), judge_host_and_platforms(report_index),
                                    judge_compilers(report), judge_replay(report)}));
  for (Platform& platform : report.platforms) {
    for (Device& device : platform.devices) {
      weigh_broken_cases(device);
      replace_findings(
          device.findings,
          joined_findings({judge_probes(device), judge_properties(report_index, platform, device),
                           judge_compiler(device)}));
    }
  }
}

}  // namespace clprobe
