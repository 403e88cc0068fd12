#include "kernel/check.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "audit/audit.h"
#include "drivers/inventory.h"
#include "kernel/build.h"
#include "kernel/ceilings.h"
#include "kernel/diagnostics.h"
#include "kernel/problems.h"
#include "kernel/usage.h"
#include "system/parallel.h"
#include "system/progress.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// Each compiler may take a gigabyte of the host's memory.
constexpr std::size_t kCompilersAtOnce = 4;

std::vector<DeviceKernels> build_everywhere(const Inventory& inventory, const KernelSource& source,
                                            const RunOptions& options) {
  std::vector<DeviceKernels> built;
  for (const Platform& platform : inventory.report.platforms) {
    for (const Device& device : platform.devices)
      built.push_back({device.id, device.name, platform.name});
  }
  const std::vector<const Device*> devices = inventory.report.devices();
  ProgressLine progress(devices.size());
  in_parallel(devices.size(), std::min<std::size_t>(kCompilersAtOnce, usable_cores()),
              [&](std::size_t index) {
                const Device& device = *devices[index];
                progress.show(fmt::format("building on {} {}", device.id, device.name));
                Card card;  // nothing is launched, so there are no turns to share
                const Target target =
                    make_target(device, inventory.locations.at(device.id), card, options);
                Lane lane(target);
                build_kernels(lane, source, built[index]);
                progress.count_one();
              });
  return built;
}

// Returns a problem for each device that the audit does not cover.
std::vector<KernelFinding> set_limits(const Report& live, const std::optional<Report>& audit,
                                      std::vector<DeviceKernels>& built) {
  const auto twins = audit ? audited_twins(live, *audit) : std::map<std::string, const Device*>();
  const std::vector<const Device*> devices = live.devices();
  std::vector<KernelFinding> problems;
  for (std::size_t i = 0; i < built.size(); ++i) {
    const auto twin = twins.find(built[i].id);
    built[i].limits = ceilings_of(*devices[i], twin == twins.end() ? nullptr : twin->second);
    if (!audit || twin != twins.end()) continue;
    problems.push_back(kernel_finding("not-audited", "", Severity::note,
                                      "The report has no probed limits for a device of this name "
                                      "and driver version, so the reported ones stand.",
                                      {built[i].id}));
  }
  return problems;
}

// The same problem on several devices is told once.
std::vector<KernelFinding> merged_problems(const std::vector<std::vector<KernelFinding>>& lists) {
  std::map<std::tuple<std::string, Severity, std::string, std::string>, std::size_t> index_of;
  std::vector<KernelFinding> merged;
  for (const std::vector<KernelFinding>& list : lists) {
    for (const KernelFinding& problem : list) {
      const auto [entry, is_new] = index_of.try_emplace(
          {problem.cause, problem.severity, problem.subject, problem.message}, merged.size());
      if (is_new) {
        merged.push_back(problem);
      } else {
        std::vector<std::string>& ids = merged[entry->second].devices;
        ids.insert(ids.end(), problem.devices.begin(), problem.devices.end());
      }
    }
  }
  std::stable_sort(
      merged.begin(), merged.end(),
      [](const KernelFinding& a, const KernelFinding& b) { return a.severity > b.severity; });
  return merged;
}

}  // namespace

Report check_kernels(const KernelSource& source, const std::optional<Report>& audit,
                     const RunOptions& options) {
  Inventory inventory = list_devices(options);
  KernelCheck check{.file = source.name,
                    .options = source.options,
                    .devices = build_everywhere(inventory, source, options)};
  share_usage(check.devices);
  check.diagnostics = shared_diagnostics(check.devices, source);
  const std::vector<KernelFinding> uncovered = set_limits(inventory.report, audit, check.devices);
  check.problems = merged_problems(
      {build_problems(check), fit_problems(check), minimum_problems(check), uncovered});
  check.failed = !check.problems.empty() && check.problems.front().severity == Severity::error;
  Report report = finish_report(std::move(inventory.report));
  report.kernel = std::move(check);
  return report;
}

}  // namespace clprobe
