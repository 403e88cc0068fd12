#include "watch/watch.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <set>
#include <utility>

#include "audit/audit.h"
#include "compare/match.h"
#include "drivers/inventory.h"
#include "fit/fit.h"
#include "model/lists.h"
#include "model/text.h"
#include "system/files.h"
#include "system/progress.h"
#include "watch/confirm.h"
#include "watch/describe.h"
#include "watch/needs.h"
#include "watch/saved_launches.h"

namespace clprobe {
namespace {

constexpr double kSecondsToEnd = 2;

// A program that waits in a driver may never act on a signal, and what follows may kill us too.
void tell_what_hangs(const ProcessRecords& records) {
  for (const RecordedProcess& process : records.processes) {
    if (process.in_flight.empty() || !is_running(process.pid)) continue;
    std::vector<std::string> open;
    for (const RecordedKernel& kernel : process.kernels) {
      if (kernel.figures.open_queues > 0) open.push_back(kernel.name);
    }
    log_warning(printable(fmt::format(
        "{} is still in {}{}. For the whole report, end it with Ctrl-\\ or kill -KILL {}",
        process.name, process.in_flight.front().call.call,
        open.empty() ? "" : ", with " + join(open, ", ") + " unfinished", process.pid)));
  }
}

void note_gaps(const ProcessRecords& records, Report& report) {
  const auto gap = [&](bool is_there, const std::string& remark) {
    if (!is_there) return;
    report.complete = false;
    report.remarks.push_back(remark);
  };
  gap(records.full, "Some calls could not be recorded, for lack of memory or of room in TMPDIR.");
  gap(records.damaged, "The program wrote over a part of its record, which is left out.");
  gap(records.unwatched_library,
      "The program has an OpenCL library that clprobe cannot follow, such as a loader that is "
      "linked statically. Calls that went through it are missing.");
  gap(!records.unwatched_function.empty(),
      fmt::format("The program looked up {}, an extension's function that clprobe cannot follow. "
                  "What it launched or allocated in that way is missing.",
                  records.unwatched_function));
  gap(std::ranges::any_of(
          records.processes,
          [](const RecordedProcess& one) { return !one.exited && is_running(one.pid); }),
      "A process outlived the command, and its later calls are missing.");
}

UsedDevices used_devices(const ProcessRecords& records, Report& report,
                         const std::optional<Report>& audit) {
  auto twins = audit ? audited_twins(report, *audit) : std::map<std::string, const Device*>();
  UsedDevices used;
  for (const RecordedDevice& device : records.devices) {
    used[device.id] = {&device_with_id(report, device.id), twins[device.id]};
    if (!audit || twins[device.id] != nullptr) continue;
    report.remarks.push_back(
        fmt::format("--report has no probed limits for a device of the name and driver version of "
                    "{}, so the reported ones stand.",
                    device.id));
  }
  return used;
}

// Whether a device gives that code for want of something.
bool is_refusal(const FailedCall& call) {
  constexpr std::array kCodes{
      CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES,      CL_OUT_OF_HOST_MEMORY,
      CL_IMAGE_FORMAT_NOT_SUPPORTED,    CL_INVALID_IMAGE_SIZE,    CL_INVALID_BUFFER_SIZE,
      CL_INVALID_WORK_GROUP_SIZE,       CL_INVALID_WORK_ITEM_SIZE};
  return contains(kCodes, call.code);
}

// A program that failed may not have come to its largest needs.
void lower_verdicts(Watch& watch, bool complete) {
  const bool has_failed = watch.exit_status != 0 || !watch.stops.empty() ||
                          std::ranges::any_of(watch.failed_calls, is_refusal);
  std::set<std::string> suspected;
  for (const WatchedStop& stop : watch.stops) {
    for (const Suspect& suspect : stop.suspects) suspected.insert(suspect.device);
  }
  for (WatchTarget& target : watch.targets) {
    if (suspected.contains(target.id)) target.fit = std::max(target.fit, Fit::may_not_fit);
    if (target.fit == Fit::fits && (has_failed || !complete)) target.fit = Fit::undecided;
  }
}

}  // namespace

WatchResult run_watched(const WatchJob& job) {
  auto owned_folder = std::make_unique<TemporaryFolder>();
  const TemporaryFolder& folder = *owned_folder;
  const std::string contents =
      job.record_size ? ask_for_launches(folder.path(), *job.record_size) : "";
  // Listing devices makes no context, so it can go on beside a program that has its device.
  std::future<Inventory> listing;
  bool has_told = false;
  const CommandEnd end = run_command(job.command, folder.path(), job.sync, [&](double ending_for) {
    if (!listing.valid() && has_kernels(folder.path()))
      listing = std::async(std::launch::async, list_devices, job.options);
    if (ending_for < kSecondsToEnd || std::exchange(has_told, true)) return;
    tell_what_hangs(read_records(folder.path()));
  });

  ProcessRecords records = read_records(folder.path());
  Inventory inventory = listing.valid()             ? listing.get()
                        : records.processes.empty() ? Inventory()
                                                    : list_devices(job.options);
  Report& report = inventory.report;
  place_devices(records, report);
  describe_launched_kernels(records, inventory, job.audit || !job.others.empty());
  note_gaps(records, report);

  Watch watch{.command = job.command.front(),
              .exit_status = end.exit_status,
              .signal = end.signal_name,
              .interrupted_by = end.interrupted_by,
              .sync = job.sync,
              .variables = cache_variables(),
              .processes = records.processes.size()};
  UsedDevices used = used_devices(records, report, job.audit);
  add_needs(records, job.with_source, watch);
  // Whoever ends a program is waiting for the report, and no fault is there to confirm.
  std::map<std::string, Device> probed;
  if (end.interrupted_by.empty() && end.signal_name != "SIGKILL")
    probed = probe_suspects(explain_stops(records, end, used), used, inventory);
  for (const auto& [id, audit] : probed) used[id].audit = &audit;
  judge_leaks(records, watch);
  judge_needs(used, job.others, watch);
  watch.stops = explain_stops(records, end, used);
  lower_verdicts(watch, report.complete);
  report.watch = std::move(watch);
  WatchResult result{
      records.processes.empty() ? std::move(report) : finish_report(std::move(report)), end};
  if (job.record_size)
    result.launches = {collect_launches(records, end, contents), contents, std::move(owned_folder)};
  return result;
}

}  // namespace clprobe
