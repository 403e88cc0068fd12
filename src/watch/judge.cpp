#include "watch/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "fit/language.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Some needs, with what is missing from them.
struct PartialNeeds {
  Needs needs;
  std::vector<std::string> not_known;
};

// Those on the device of that id. With none, those on every device, as another would meet them.
std::vector<PartialNeeds> needs_on(const Recording& recording, const Watch& watch,
                                   const std::string& id) {
  std::vector<PartialNeeds> all;
  const auto add = [&](const std::string& device, PartialNeeds part) {
    if (id.empty()) {
      part.needs.largest_group.reset();
      for (Need& need : part.needs.amounts) {
        if (need.resource == Resource::private_memory) need.from = device;
      }
    }
    if (id.empty() || id == device) all.push_back(std::move(part));
  };
  for (const WatchedKernel& kernel : watch.kernels)
    add(kernel.device, {kernel.needs, kernel.not_known});
  for (const WatchedDevice& device : watch.devices) add(device.id, {device.needs});
  for (std::size_t i = 0; i < watch.builds.size(); ++i) {
    const WatchedBuild& build = watch.builds[i];
    PartialNeeds part{build.needs};
    if (id.empty() && !recording.builds[i].is_whole()) part.not_known = {"extensions"};
    // The device's own compiler has taken it, whatever the device lists.
    if (!id.empty() && build.built)
      part.needs = {.amounts = build.needs.amounts, .uses = build.needs.uses};
    add(build.device, std::move(part));
  }
  return all;
}

// No query gives a limit for private memory, so a device can fit without one.
std::vector<std::string> unchecked(const std::vector<PartialNeeds>& parts,
                                   const KnownDevice& known) {
  std::set<std::string> names;
  for (const auto& [needs, not_known] : parts) {
    names.insert(not_known.begin(), not_known.end());
    for (const Need& need : needs.amounts) {
      if (!ceiling_of(need.resource, known).safe) names.emplace(name_of(need.resource));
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
  const bool needs_something = std::any_of(parts.begin(), parts.end(), [](const PartialNeeds& one) {
    return !one.needs.amounts.empty();
  });
  target.audited = known.audit != nullptr && !known.audit->limits.empty();
  target.not_checked = unchecked(parts, known);
  target.fit = worst == Severity::error                        ? Fit::does_not_fit
               : worst == Severity::warning                    ? Fit::may_not_fit
               : target.not_checked.empty() && needs_something ? Fit::fits
                                                               : Fit::undecided;
  watch.targets.push_back(std::move(target));
}

// A device from a file goes by its name, since its position is that of another machine.
std::string label_for(const Device& device, const Watch& watch) {
  const std::string name(trim(device.name).empty() ? "a device" : trim(device.name));
  std::string label = name;
  for (int count = 2; std::any_of(watch.targets.begin(), watch.targets.end(),
                                  [&](const WatchTarget& one) { return one.id == label; });
       ++count) {
    label = fmt::format("{} #{}", name, count);
  }
  return label;
}

}  // namespace

void judge_needs(const Recording& recording, const UsedDevices& used,
                 const std::vector<OtherMachine>& others, Watch& watch) {
  for (const auto& [id, known] : used)
    judge_target({id, known.device->name}, known, needs_on(recording, watch, id), watch);
  const std::vector<PartialNeeds> all = needs_on(recording, watch, "");
  for (const auto& [file, report] : others) {
    for (const Device* device : report.devices())
      judge_target({label_for(*device, watch), device->name, file}, {device, device}, all, watch);
  }
  for (const auto& [id, known] : used) {
    for (const PartialNeeds& part : needs_on(recording, watch, id)) {
      for (KernelFinding& problem : hold_against_minimums(part.needs, {known}))
        watch.problems.push_back(std::move(problem));
    }
  }
  watch.problems = merged_problems(watch.problems);
}

}  // namespace clprobe
