#include "watch/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "fit/broken.h"
#include "fit/language.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Some needs, with what is missing from them.
struct PartialNeeds {
  Needs needs;
  std::vector<std::string> not_known;
};

// Those on the device of that id.
std::vector<PartialNeeds> needs_on(const Watch& watch, const std::string& id) {
  std::vector<PartialNeeds> all;
  for (const WatchedKernel& kernel : watch.kernels) {
    if (kernel.device == id) all.push_back({kernel.needs, kernel.not_known});
  }
  for (const WatchedDevice& device : watch.devices) {
    if (device.id == id) all.push_back({device.needs});
  }
  for (const WatchedBuild& build : watch.builds) {
    // The device's own compiler has taken what it built, whatever the device lists.
    if (build.device == id)
      all.push_back({build.built ? Needs{.amounts = build.needs.amounts} : build.needs});
  }
  return all;
}

// On its own device the program has had its chance to adapt.
std::vector<PartialNeeds> as_certain(std::vector<PartialNeeds> parts) {
  for (PartialNeeds& part : parts) {
    for (Need& need : part.needs.amounts) need.asked = false;
  }
  return parts;
}

// Whether a group that was cut down to the device's limit would take little enough local memory.
bool shrinks_with_group(const Need& local, const Needs& kernel, const KnownDevice& known) {
  const Need* group = kernel.group();
  const std::optional<std::uint64_t> largest = ceiling_of(Resource::work_group, known).safe;
  if (group == nullptr || !group->asked || !largest || group->amount <= *largest) return false;
  return local.amount / group->amount * *largest <= ceiling_of(local.resource, known).safe;
}

// Those on every device, as another would meet them.
std::vector<PartialNeeds> needs_elsewhere(const Watch& watch, const KnownDevice& known) {
  std::vector<PartialNeeds> all;
  for (const WatchedKernel& kernel : watch.kernels) {
    Needs& needs = all.emplace_back(PartialNeeds{kernel.needs, kernel.not_known}).needs;
    needs.largest_group.reset();
    for (Need& need : needs.amounts) {
      if (need.resource == Resource::private_memory) need.from = kernel.device;
      if (need.resource == Resource::local_memory && shrinks_with_group(need, needs, known))
        need.asked = true;
    }
  }
  for (const WatchedDevice& device : watch.devices) all.push_back({device.needs});
  for (const WatchedBuild& build : watch.builds) all.push_back({build.needs, build.not_known});
  return all;
}

// Only a kernel that was launched can have met a fault.
void add_hints(const WatchTarget& target, const KnownDevice& known, Watch& watch) {
  const AuditedFaults faults(known);
  for (const WatchedKernel& kernel : watch.kernels) {
    if (target.file.empty() && kernel.device != target.id) continue;
    Needs needs = kernel.needs;
    if (kernel.build) needs.extensions = watch.builds[*kernel.build].needs.extensions;
    for (KernelFinding& hint : faults.hints_for(needs)) {
      hint.devices = {target.id};
      watch.problems.push_back(std::move(hint));
    }
  }
}

// No query gives a limit for private memory, so a device can fit without one.
std::vector<std::string> unchecked(const std::vector<PartialNeeds>& parts,
                                   const KnownDevice& known) {
  std::set<std::string> names;
  for (const auto& [needs, not_known] : parts) {
    names.insert(not_known.begin(), not_known.end());
    for (const Need& need : needs.amounts) {
      const bool must_adapt =
          need.asked && is_of_group(need.resource) &&
          need.amount > ceiling_of(need.resource, known).safe.value_or(need.amount);
      if (must_adapt) names.emplace(name_of(Resource::work_group));
      if (lacks_limit_for(need, known)) names.emplace(name_of(need.resource));
    }
    for (const std::string& extension : needs.extensions) {
      if (!offers(known.device->properties, extension).has_value()) names.emplace("extensions");
    }
  }
  names.erase(std::string(name_of(Resource::private_memory)));
  return {names.begin(), names.end()};
}

void judge_target(WatchTarget target, const KnownDevice& known,
                  const std::vector<PartialNeeds>& parts, Watch& watch) {
  Severity worst = Severity::note;
  for (const PartialNeeds& part : parts) {
    for (KernelFinding& problem : hold_against(part.needs, known)) {
      worst = std::max(worst, problem.severity);
      problem.devices = {target.id};
      watch.problems.push_back(std::move(problem));
    }
  }
  const bool needs_something = std::ranges::any_of(
      parts, [](const PartialNeeds& one) { return !one.needs.amounts.empty(); });
  target.audited = known.audit != nullptr && !known.audit->limits.empty();
  target.not_checked = unchecked(parts, known);
  target.fit = worst == Severity::error                        ? Fit::does_not_fit
               : worst == Severity::warning                    ? Fit::may_not_fit
               : target.not_checked.empty() && needs_something ? Fit::fits
                                                               : Fit::undecided;
  add_hints(target, known, watch);
  watch.targets.push_back(std::move(target));
}

// A device from a file goes by its name, since its position is that of another machine.
std::string label_for(const Device& device, const Watch& watch) {
  const std::string name(trim(device.name).empty() ? "a device" : trim(device.name));
  std::string label = name;
  for (int count = 2; contains(watch.targets, label, &WatchTarget::id); ++count) {
    label = fmt::format("{} #{}", name, count);
  }
  return label;
}

}  // namespace

void judge_leaks(const ProcessRecords& records, Watch& watch) {
  // Many programs leave a few objects to their exit, and that does no harm.
  constexpr std::uint64_t kPile = 1000;
  constexpr std::array kKinds{"events",   "memory objects", "kernels", "programs",
                              "samplers", "command queues", "contexts"};
  static_assert(kKinds.size() == layout::Tallies().size());
  for (std::size_t kind = 0; kind < kKinds.size(); ++kind) {
    std::uint64_t most = 0;
    std::uint64_t made = 0;
    for (const RecordedProcess& process : records.processes) {
      const layout::Tally& tally = process.tallies[kind];
      const std::uint64_t left =
          std::min<std::uint64_t>(tally.made, std::max<std::int64_t>(tally.references, 0));
      if (left <= most) continue;
      most = left;
      made = tally.made;
    }
    if (most < kPile) continue;
    watch.problems.push_back(
        kernel_finding("unreleased-objects", kKinds[kind], Severity::warning,
                       fmt::format("The program made {} {}, and {} were never released.",
                                   grouped(made), kKinds[kind], grouped(most))));
  }
}

void judge_needs(const UsedDevices& used, const std::vector<OtherMachine>& others, Watch& watch) {
  for (const auto& [id, known] : used)
    judge_target({id, known.device->name}, known, as_certain(needs_on(watch, id)), watch);
  for (const auto& [file, report] : others) {
    for (const Device* device : report.devices()) {
      const KnownDevice known{device, device};
      judge_target({label_for(*device, watch), device->name, file}, known,
                   needs_elsewhere(watch, known), watch);
    }
  }
  for (const auto& [id, known] : used) {
    for (const PartialNeeds& part : needs_on(watch, id)) {
      for (KernelFinding& problem : hold_against_minimums(part.needs, {known}))
        watch.problems.push_back(std::move(problem));
    }
  }
  watch.problems = merged_problems(watch.problems);
}

}  // namespace clprobe
