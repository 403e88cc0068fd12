#include "repro/fault.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/registry.h"
#include "clprobe/errors.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostNamesListed = 20;

const Finding* worst_finding_on(const Device& device, const std::string& probe) {
  const Finding* worst = nullptr;
  for (const Finding& finding : device.findings) {
    if (finding.subject == probe && finding.cases.empty() &&
        (worst == nullptr || finding.severity > worst->severity))
      worst = &finding;
  }
  return worst;
}

const Finding* finding_of_case(const Device& device, const CaseResult& failed) {
  const Finding* own = find_where(
      device.findings, [&](const Finding& finding) { return contains(finding.cases, failed.id); });
  if (own != nullptr) return own;
  return worst_finding_on(device, std::string(probe_of(failed.id)));
}

void add_faults_of(const Platform& platform, const Device& device, std::vector<Fault>& faults) {
  const std::size_t start = faults.size();
  for (const LimitResult& limit : device.limits) {
    if (limit.failure)
      faults.push_back({&platform, &device, worst_finding_on(device, limit.probe), &limit});
  }
  for (const FeatureResult& feature : device.features) {
    for (const CaseResult& each : feature.cases) {
      if (each.failure)
        faults.push_back(
            {&platform, &device, finding_of_case(device, each), nullptr, &feature, each});
    }
  }
  const std::size_t end = faults.size();
  for (const Finding& finding : device.findings) {
    bool is_listed = false;
    for (std::size_t i = start; i < end; ++i)
      is_listed = is_listed || faults[i].finding == &finding;
    if (!is_listed) faults.push_back({&platform, &device, &finding, device.limit(finding.subject)});
    if (!is_listed && faults.back().limit != nullptr && !faults.back().limit->failure)
      faults.back().limit = nullptr;
  }
}

// A program reaches a platform through one of its devices.
Fault fault_of_report(const Report& report, const Finding& finding) {
  if (finding.platform.value_or(report.platforms.size()) >= report.platforms.size())
    return {.finding = &finding};
  const Platform& platform = report.platforms[*finding.platform];
  return {&platform, platform.devices.empty() ? nullptr : &platform.devices.front(), &finding};
}

std::vector<std::string> names_of_fault(const Fault& fault) {
  std::vector<std::string> names;
  if (fault.limit != nullptr) names.push_back(fault.limit->probe);
  if (fault.failed_case) names.insert(names.end(), {fault.feature->probe, fault.failed_case->id});
  if (fault.finding != nullptr)
    names.insert(names.end(), {fault.finding->id, fault.finding->subject, fault.bare_subject()});
  if (fault.finding != nullptr && !fault.finding->cause.empty())
    names.push_back(fault.finding->cause);
  return names;
}

// A finding's first case shows its fault best.
std::vector<Fault> with_best_case_first(std::vector<Fault> faults) {
  const Finding* finding = faults.front().finding;
  if (finding == nullptr || finding->cases.empty()) return faults;
  std::stable_partition(faults.begin(), faults.end(), [&](const Fault& fault) {
    return fault.finding == finding && fault.failed_case &&
           fault.failed_case->id == finding->cases.front();
  });
  return faults;
}

}  // namespace

std::string Fault::bare_subject() const {
  const std::string& subject = finding->subject;
  return finding->platform ? subject.substr(subject.rfind('/') + 1) : subject;
}

std::vector<Fault> find_faults(const Report& report, std::string_view id) {
  std::vector<Fault> faults;
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) add_faults_of(platform, device, faults);
  }
  for (const Finding& finding : report.findings) faults.push_back(fault_of_report(report, finding));

  std::vector<std::string> held;
  std::erase_if(faults, [&](const Fault& fault) {
    const std::vector<std::string> names = names_of_fault(fault);
    if (held.size() < kMostNamesListed && std::count(held.begin(), held.end(), names.front()) == 0)
      held.push_back(names.front());
    return std::count(names.begin(), names.end(), id) == 0;
  });
  std::stable_partition(faults.begin(), faults.end(), [](const Fault& fault) {
    return fault.limit != nullptr || fault.failed_case;
  });
  if (!faults.empty()) return with_best_case_first(std::move(faults));
  throw UserError(fmt::format("the report has no failed trial or finding named '{}'; {}", id,
                              held.empty() ? "it has none at all" : "it has: " + join(held, ", ")));
}

}  // namespace clprobe
