#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "compare/diff.h"
#include "fit/resources.h"
#include "model/lists.h"
#include "model/total_needs.h"
#include "model/units.h"

namespace clprobe {
namespace {

// What a file that no longer builds, or a run that died early, has ceased to show is no gain.
std::vector<Change> changes_unless_cut_short(const Facts& before, const Facts& after,
                                             bool is_cut_short) {
  std::vector<Change> changes = compare_facts(before, after);
  for (Change& change : changes) {
    if (change.kind == ChangeKind::gain && is_cut_short) change.kind = ChangeKind::other;
  }
  return changes;
}

// `whole` is the subject of a problem that has none.
Fact problem_fact(const KernelFinding& problem, const std::string& whole) {
  return finding_fact(problem.id, problem.subject.empty() ? whole : problem.subject,
                      problem.severity);
}

// Empty where the file was not checked on that device.
std::optional<Facts> kernel_facts(const KernelCheck& check, const std::string& id,
                                  const std::string& file, FactStore& store) {
  const auto is_checked = [&](const DeviceKernels& device) {
    return device.id == id && device.build != BuildStatus::inconclusive;
  };
  if (std::ranges::none_of(check.devices, is_checked)) return std::nullopt;
  std::vector<Fact> facts;
  for (const KernelFinding& one : check.problems) {
    const bool has_own_file = check.files.size() > 1 && !one.file.empty();
    if (contains(one.devices, id))
      facts.push_back(problem_fact(one, has_own_file ? one.file : file));
  }
  return store.stored(std::move(facts));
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
  const bool still_builds = std::ranges::all_of(after.devices, [&](const DeviceKernels& one) {
    return one.id != device.after || one.build == BuildStatus::built ||
           one.build == BuildStatus::estimated;
  });
  append(device.changes, changes_unless_cut_short(*was, *is, !still_builds));
}

// What the program needed, and the calls that failed, in words by subject.
std::map<std::string, std::string> uses_of(const Watch& watch) {
  std::map<std::string, Needs> needs{
      {"the program", total_needs({.devices = watch.devices, .builds = watch.builds})}};
  for (const WatchedKernel& kernel : watch.kernels) {
    for (const Need& need : kernel.needs.amounts) needs[kernel.needs.subject].add(need);
  }
  std::map<std::string, std::string> uses;
  for (const auto& [owner, own] : needs) {
    for (const Need& need : own.amounts) {
      uses[fmt::format("{} of {}", name_of(need.resource), owner)] =
          quantity(need.amount, info_of(need.resource).unit);
    }
    for (const ImageUse& image : own.images) uses["image format " + image.format] = "needed";
    for (const std::string& name : own.extensions) uses["extension " + name] = "needed";
    if (!own.language.empty()) uses["language"] = own.language;
  }
  for (const FailedCall& call : watch.failed_calls)
    uses[fmt::format("{} returning {}", call.call, error_text(call.code))] = "seen";
  return uses;
}

// A run is known to lack what only the `other` one used.
Facts watch_facts(const Watch& watch, const Watch& other, FactStore& store) {
  std::map<std::string, std::string> uses = uses_of(watch);
  for (const auto& [subject, text] : uses_of(other)) uses.try_emplace(subject);
  const std::uint64_t rank = watch.exit_status == 0 ? 1 : 0;
  const std::string status = fmt::format("exit status {}", watch.exit_status.value_or(0));
  std::vector<Fact> facts{{.kind = FactKind::ending,
                           .subject = "ending",
                           .text = watch.signal.empty() ? status : watch.signal,
                           .range = Range{rank, rank}}};
  for (const auto& [subject, text] : uses) facts.push_back({.subject = subject, .text = text});
  for (const KernelFinding& one : watch.problems) facts.push_back(problem_fact(one, "the program"));
  return store.stored(std::move(facts));
}

void add_watch_changes(const Watch& before, const Watch& after, ReportDiff& diff) {
  FactStore store;
  const DeviceDiff program{.name = after.command,
                           .changes = changes_unless_cut_short(watch_facts(before, after, store),
                                                               watch_facts(after, before, store),
                                                               after.exit_status != 0)};
  if (!program.changes.empty()) diff.devices.push_back(program);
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
