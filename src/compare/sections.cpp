#include "compare/sections.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "fit/resources.h"
#include "model/lists.h"
#include "model/total_needs.h"
#include "model/units.h"

namespace clprobe {
namespace {

// Empty where the file was not checked on that device.
std::optional<Facts> kernel_facts(const KernelCheck& check, const std::string& id,
                                  const std::string& file, FactStore& store) {
  const auto is_checked = [&](const DeviceKernels& device) {
    return device.id == id && device.build != BuildStatus::inconclusive;
  };
  if (std::ranges::none_of(check.devices, is_checked)) return std::nullopt;
  std::vector<Finding> findings;
  for (const KernelFinding& one : check.problems) {
    if (!contains(one.devices, id)) continue;
    const std::string& whole = check.files.size() > 1 && !one.file.empty() ? one.file : file;
    findings.push_back({one.id, one.subject.empty() ? whole : one.subject, one.severity});
  }
  return store.facts_of(findings);
}

void add_kernel_changes(const KernelCheck& before, const KernelCheck& after, DeviceDiff& device) {
  FactStore store;
  const auto was = kernel_facts(before, device.before, after.file, store);
  const auto is = kernel_facts(after, device.after, after.file, store);
  if (!was || !is) {
    device.changes.push_back({.kind = ChangeKind::not_compared,
                              .subject = after.file,
                              .before = was ? "checked" : "",
                              .after = is ? "checked" : ""});
    return;
  }
  // What a file that no longer builds has ceased to show is no gain.
  const bool still_builds = std::ranges::all_of(after.devices, [&](const DeviceKernels& one) {
    return one.id != device.after || one.build == BuildStatus::built ||
           one.build == BuildStatus::estimated;
  });
  for (Change& change : compare_facts(*was, *is)) {
    if (change.kind == ChangeKind::gain && !still_builds) change.kind = ChangeKind::other;
    device.changes.push_back(std::move(change));
  }
}

// What two runs of a program are compared by.
struct WatchedFact {
  std::string text;
  int harm = 0;  // more is worse
};

std::map<std::string, WatchedFact> facts_of(const Watch& watch) {
  std::map<std::string, Needs> needs{
      {"the program", total_needs({.devices = watch.devices, .builds = watch.builds})}};
  std::map<std::string, WatchedFact> facts;
  for (const WatchedKernel& kernel : watch.kernels) {
    for (const Need& need : kernel.needs.amounts) needs[kernel.needs.subject].add(need);
  }
  for (const auto& [owner, own] : needs) {
    for (const Need& need : own.amounts) {
      facts[fmt::format("{} of {}", name_of(need.resource), owner)] = {
          quantity(need.amount, info_of(need.resource).unit)};
    }
    for (const ImageUse& image : own.images) facts["image format " + image.format] = {"needed"};
    for (const std::string& name : own.extensions) facts["extension " + name] = {"needed"};
    if (!own.language.empty()) facts["language"] = {own.language};
  }
  for (const FailedCall& call : watch.failed_calls)
    facts[fmt::format("{} returning {}", call.call, error_text(call.code))] = {"seen"};
  // Worst first, so the worst on any device stands.
  for (const KernelFinding& one : watch.problems) {
    facts.try_emplace(
        fmt::format("finding {} ({})", one.id, one.subject.empty() ? "the program" : one.subject),
        WatchedFact{std::string(name_of(one.severity)), static_cast<int>(one.severity)});
  }
  facts["ending"] = {watch.signal.empty()
                         ? fmt::format("exit status {}", watch.exit_status.value_or(0))
                         : watch.signal,
                     watch.exit_status == 0 ? 0 : 1};
  return facts;
}

void add_watch_changes(const Watch& before, const Watch& after, ReportDiff& diff) {
  std::map<std::string, std::pair<WatchedFact, WatchedFact>> sides;
  for (const auto& [subject, fact] : facts_of(before)) sides[subject].first = fact;
  for (const auto& [subject, fact] : facts_of(after)) sides[subject].second = fact;
  DeviceDiff program{.name = after.command};
  for (const auto& [subject, side] : sides) {
    const auto& [was, is] = side;
    if (was.text == is.text) continue;
    // What a run that died early has ceased to show is no gain.
    const ChangeKind kind = is.harm > was.harm                             ? ChangeKind::loss
                            : is.harm < was.harm && after.exit_status == 0 ? ChangeKind::gain
                                                                           : ChangeKind::other;
    program.changes.push_back(
        {.kind = kind, .subject = subject, .before = was.text, .after = is.text});
  }
  if (!program.changes.empty()) diff.devices.push_back(std::move(program));
}

}  // namespace

void diff_sections(const Report& before, const Report& after, ReportDiff& diff) {
  if (before.gate && after.gate && before.gate->verdict != after.gate->verdict) {
    if (diff.devices.empty() || !diff.devices[0].before.empty() || !diff.devices[0].after.empty()) {
      diff.devices.emplace(diff.devices.begin());
    }
    diff.devices[0].changes.push_back({.subject = "the gate's verdict",
                                       .before = std::string(name_of(before.gate->verdict)),
                                       .after = std::string(name_of(after.gate->verdict))});
  }
  if (before.watch && after.watch) {
    add_watch_changes(*before.watch, *after.watch, diff);
  } else if (before.watch || after.watch) {
    diff.remarks.push_back(fmt::format("Only the {} report is of a watched program.",
                                       before.watch ? "first" : "second"));
  }
  if (before.kernel.has_value() != after.kernel.has_value()) {
    diff.remarks.push_back(fmt::format("Only the {} report has the results of `clprobe kernel`.",
                                       before.kernel ? "first" : "second"));
  }
  if (!before.kernel || !after.kernel) return;
  for (DeviceDiff& device : diff.devices) {
    if (device.before.empty() || device.after.empty()) continue;
    add_kernel_changes(*before.kernel, *after.kernel, device);
  }
}

}  // namespace clprobe
