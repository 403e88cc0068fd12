#include "audit/audit.h"

#include <fmt/format.h>

#include <algorithm>

#include "audit/device_audit.h"
#include "cases/registry.h"
#include "clprobe/errors.h"
#include "drivers/inventory.h"
#include "rules/rules.h"
#include "system/console.h"
#include "system/parallel.h"
#include "system/resources.h"

namespace clprobe {
namespace {

constexpr std::size_t kCardsAtOnce = 16;

void require_beyond_where_needed(const RunOptions& options) {
  for (const ProbeInfo& probe : all_probe_infos()) {
    if (probe.beyond_only && !options.beyond &&
        std::count(options.probes.begin(), options.probes.end(), probe.id) > 0) {
      throw UserError(
          fmt::format("{} runs only with --beyond, since it can crash a driver", probe.id));
    }
  }
}

void warn_of_unused_probe_files(const RunOptions& options) {
  for (const std::string& id : options.user_probes) {
    if (!is_selected(find_feature_probe(id)->info, {.probes = options.probes}))
      log_warning(fmt::format("--probe leaves out your probe {0}; add --probe {0} to run it.", id));
  }
}

}  // namespace

Report finish_report(Report report) {
  if (interrupted()) {
    report.complete = false;
    report.remarks.emplace_back("The run was interrupted.");
  }
  apply_rules(report);
  return report;
}

Report take_inventory(const RunOptions& options, bool image_formats) {
  Inventory inventory = list_devices(options);
  for (Device* device : inventory.report.devices()) {
    DeviceSession session(inventory.locations.at(device->id), {options.timeout});
    if (image_formats) add_image_formats(*device, session);
  }
  return finish_report(std::move(inventory.report));
}

Report run_audit(const RunOptions& options) {
  require_beyond_where_needed(options);
  warn_of_unused_probe_files(options);
  if (options.beyond) {
    log_warning(
        "--beyond launches work past the reported limits and goes on after faults. That can "
        "crash a driver, reset a GPU or freeze its display.");
  }
  Inventory inventory = list_devices(options);
  const std::size_t devices = inventory.report.devices().size();
  const std::vector<std::vector<Slot>> queues = device_queues(inventory.report);
  std::vector<Card> cards(devices);
  const std::size_t at_once = std::clamp<std::size_t>(queues.size(), 1, kCardsAtOnce);
  const auto cores = static_cast<unsigned>(std::max<std::size_t>(1, usable_cores() / at_once));

  std::size_t jobs = 0;
  for (const Device* device : inventory.report.devices()) jobs += job_count(*device, options);
  ProgressLine progress(jobs);
  std::vector<WorkerVariables> variables(queues.size());
  in_parallel(queues.size(), at_once, [&](std::size_t index) {
    for (const auto& [device, card] : queues[index]) {
      if (interrupted()) break;
      variables[index].merge(audit_device(*device, inventory.locations.at(device->id), cards[card],
                                          options, cores, progress));
    }
  });
  for (WorkerVariables& set : variables) inventory.report.host.worker_variables.merge(set);
  return finish_report(std::move(inventory.report));
}

}  // namespace clprobe
