#include "kernel/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "fit/broken.h"
#include "fit/fit.h"
#include "fit/language.h"
#include "fit/resources.h"
#include "fit/usage.h"
#include "kernel/diagnostics.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// The most that a compiler adds to a kernel's __local arrays to align them.
constexpr std::uint64_t kMostPadding = 512;

// A source may adapt to each device, so the smallest need counts. An estimate comes second.
Needs least_of(const std::vector<Needs>& on_devices) {
  const auto rank = [](const Need& need) { return std::pair(need.estimate, need.amount); };
  std::vector<Need> amounts;
  for (const Needs& needs : on_devices) append(amounts, needs.amounts);
  Needs least{on_devices.front().subject};
  for (const std::vector<Need>& of_resource : grouped_by(amounts, &Need::resource))
    least.amounts.push_back(std::ranges::min(of_resource, {}, rank));
  return least;
}

// What one file needs on each device, and what is wrong with that.
class FileJudge {
 public:
  // Where the devices build the file themselves, their compilers have the say on its language.
  FileJudge(const KernelSource& source, bool devices_build, KernelCheck& check)
      : source_(source), devices_build_(devices_build), check_(check) {}

  void add(std::vector<KernelFinding> problems) {
    for (KernelFinding& problem : problems) problem.file = source_.name;
    append(check_.problems, std::move(problems));
  }

  // The first needs are those of the whole file.
  void hold(DeviceKernels device, const std::vector<Needs>& all, const KnownDevice& known) {
    add(AuditedFaults(known).hints_for(all.front()));
    for (const Needs& needs : all) {
      std::vector<KernelFinding> problems = hold_against(needs, known);
      std::erase_if(problems, [&](const KernelFinding& problem) {
        return devices_build_ &&
               (problem.cause == "extension" ||
                (problem.cause == "language" && device.build == BuildStatus::built));
      });
      add(std::move(problems));
      held_.push_back(needs);
    }
    device.limits = ceilings_of(known);
    check_.devices.push_back(std::move(device));
  }

  void hold_to_minimums(const std::vector<KnownDevice>& devices) {
    for (const std::vector<Needs>& of_kernel : grouped_by(held_, &Needs::subject))
      add(hold_against_minimums(least_of(of_kernel), devices));
  }

 private:
  const KernelSource& source_;
  bool devices_build_;
  KernelCheck& check_;
  std::vector<Needs> held_;  // on every device
};

std::vector<Needs> needs_on(const Needs& program, const std::vector<KernelUsage>& kernels) {
  std::vector<Needs> all{program};
  for (const KernelUsage& kernel : kernels) all.push_back(needs_of(kernel));
  return all;
}

// The kernels that some build has, or failing that, declares.
std::vector<std::string> names_in(const std::vector<Build>& builds) {
  std::vector<DeviceKernels> lists = transformed(builds, &Build::device);
  for (const Build& build : builds) lists.push_back({.kernels = build.declared});
  return kernel_names(lists);
}

// An array that is declared and kept takes its size on any device.
Usage local_bytes_elsewhere(Usage measured, const Usage& declared) {
  if (!declared.value || (measured.certain && *measured.value > *declared.value + kMostPadding))
    return measured;
  if (!measured.value || *measured.value >= *declared.value) measured = declared;
  measured.certain = true;
  return measured;
}

KernelUsage kernel_elsewhere(const std::string& name, const std::vector<Build>& builds,
                             const std::vector<DeviceKernels>& built_on) {
  KernelUsage kernel{name};
  KernelUsage declared;
  for (const Build& build : builds) {
    if (const KernelUsage* found = find_kernel(build.declared, name)) declared = *found;
    const KernelUsage* built = find_kernel(build.device.kernels, name);
    if (built != nullptr && !built->required_group.empty())
      kernel.required_group = built->required_group;
  }
  for (const auto which : kUsages) {
    Usage& usage = kernel.*which = borrowed_usage(built_on, name, which);
    if (which == &KernelUsage::local_bytes) {
      usage = local_bytes_elsewhere(usage, declared.local_bytes);
    } else if (!usage.value && (declared.*which).value) {
      usage = declared.*which;
      usage.certain = !std::exchange(usage.estimate, true);
    }
  }
  kernel.private_bytes.certain = false;  // each compiler keeps other things there
  return kernel;
}

// What a listing leaves out cannot be checked, and that must not pass for a fit.
std::vector<KernelFinding> unknown_limits(const std::vector<Needs>& all, const KnownDevice& known) {
  std::set<std::string> queries;
  for (const Needs& needs : all) {
    for (const Need& need : needs.amounts) {
      const ResourceInfo& info = info_of(need.resource);
      if (!info.property.empty() && lacks_limit_for(need, known)) {
        queries.emplace(info.property);
      }
    }
    for (const std::string& extension : needs.extensions) {
      if (!offers(known.device->properties, extension))
        queries.insert("whether it has " + extension);
    }
  }
  if (queries.empty()) return {};
  return {kernel_finding(
      "unknown-limit", "", Severity::warning,
      fmt::format("The kernels were not checked against what is not known of the device: {}.",
                  join({queries.begin(), queries.end()}, ", ")),
      {known.device->id})};
}

}  // namespace

void judge_builds(const KernelSource& source, const std::vector<Build>& builds,
                  const std::vector<KnownDevice>& builders, KernelCheck& check) {
  const std::vector<DeviceKernels> built_on = transformed(builds, &Build::device);
  const std::vector<Diagnostic> diagnostics = shared_diagnostics(built_on, source);
  FileJudge judge(source, true, check);
  for (std::size_t i = 0; i < builds.size(); ++i) {
    DeviceKernels device = builds[i].device;
    // Some compilers refuse what does not fit, and the figures of other builds may show why.
    const bool is_unexplained = device.build == BuildStatus::failed && device.kernels.empty();
    std::vector<KernelUsage> unbuilt;
    if (is_unexplained) {
      for (const std::string& name : names_in(builds)) unbuilt.push_back({name});
    }
    std::vector<KernelUsage>& kernels = is_unexplained ? unbuilt : device.kernels;
    for (KernelUsage& kernel : kernels)
      fill_gaps(kernel, built_on, find_kernel(builds[i].declared, kernel.name));
    const std::vector<Needs> needs = needs_on(builds[i].program, kernels);
    const KnownDevice known{builders[i].device, builders[i].audit, device.small_kernel_group};
    judge.add(build_problems(device, diagnostics, needs, known));
    // An offline compiler may know a GPU whose limits clprobe does not.
    if (known.device->properties.all().empty()) judge.add(unknown_limits(needs, known));
    judge.hold(std::move(device), needs, known);
  }
  judge.hold_to_minimums(builders);
  append(check.diagnostics, diagnostics);
}

void judge_for_others(const KernelSource& source, std::vector<Build> builds,
                      const std::vector<KnownDevice>& builders,
                      const std::vector<KnownDevice>& others, KernelCheck& check) {
  // The ids are those of the other devices from here on, so a build goes by its platform's name.
  for (Build& build : builds) build.device.id = build.device.platform;
  const bool any_built = std::ranges::any_of(
      builds, [](const Build& build) { return build.device.build == BuildStatus::built; });
  const std::vector<Diagnostic> said =
      shared_diagnostics(transformed(builds, &Build::device), source);
  FileJudge judge(source, false, check);
  std::vector<DeviceKernels> heard;
  std::string lacking;  // an extension for want of which nothing here builds the file
  for (std::size_t i = 0; i < builds.size(); ++i) {
    DeviceKernels device = builds[i].device;
    if (any_built && device.build != BuildStatus::built) continue;
    heard.push_back(device);
    for (KernelUsage& kernel : device.kernels) kernel.failure.reset();
    const std::vector<Diagnostic> own = said_by(said, device);
    const std::string missing = missing_extension(own, builders[i].device->properties);
    if (!missing.empty()) {
      lacking = missing;
    } else if (any_built || has_error(own)) {  // the other devices would say the same
      judge.add(build_problems(device, said, {}, builders[i]));
    }
  }
  append(check.diagnostics, shared_diagnostics(heard, source));

  const auto best = std::ranges::max_element(builds, {}, [](const Build& build) {
    return std::pair(build.device.build == BuildStatus::built, build.declared.size());
  });
  DeviceKernels estimated{.build = BuildStatus::estimated,
                          .file = source.name,
                          .constant_bytes = best->device.constant_bytes};
  const std::vector<DeviceKernels> built_on = transformed(builds, &Build::device);
  for (const std::string& name : names_in(builds))
    estimated.kernels.push_back(kernel_elsewhere(name, builds, built_on));
  if (!any_built && estimated.kernels.empty()) {
    estimated.build = BuildStatus::inconclusive;
    estimated.reason = "no compiler here builds it";
    if (!lacking.empty()) {
      estimated.reason += ", for want of " + lacking;
      best->program.extensions.push_back(lacking);
    }
  }
  for (const KnownDevice& known : others) {
    DeviceKernels device = estimated;
    device.id = known.device->id;
    if (known.device->properties.number("CL_DEVICE_ADDRESS_BITS") == 32U) {
      for (KernelUsage& kernel : device.kernels) kernel.parameter_bytes.certain = false;
    }
    const std::vector<Needs> needs = needs_on(best->program, device.kernels);
    if (!source.program.spirv.empty() && loads_spirv(known.device->properties) == false)
      device = {.id = device.id, .build = BuildStatus::failed, .file = source.name};
    if (device.build != BuildStatus::estimated) judge.add(build_problems(device, {}, {}, known));
    judge.add(unknown_limits(needs, known));
    judge.hold(std::move(device), needs, known);
  }
  judge.hold_to_minimums(others);
}

}  // namespace clprobe
