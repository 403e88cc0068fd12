#include "kernel/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "audit/audit.h"
#include "audit/lane.h"
#include "clprobe/errors.h"
#include "compare/match.h"
#include "drivers/inventory.h"
#include "kernel/build.h"
#include "kernel/judge.h"
#include "kernel/offline.h"
#include "model/selection.h"
#include "model/text.h"
#include "source/lexer.h"
#include "system/parallel.h"
#include "system/progress.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// Each compiler may take a gigabyte of the host's memory.
constexpr std::size_t kCompilersAtOnce = 4;

// A worker keeps its programs, so it is replaced after this many.
constexpr std::size_t kProgramsInAWorker = 16;

// The devices that can build: those of this machine, or one for each target.
struct Compilers {
  Inventory inventory;
  std::map<std::string, OfflineCompiler> offline;  // by id
};

Compilers find_compilers(const KernelJob& job) {
  RunOptions options = job.run;
  if (job.others) options.devices.clear();
  if (job.targets.empty()) return {list_devices(options)};
  Compilers found;
  Report& report = found.inventory.report;
  for (const std::string& target : job.targets) {
    const OfflineCompiler compiler(target, job.compiler, Seconds(kSlowFactor * options.timeout));
    for (const KernelSource& source : job.sources) {
      if (source.program.spirv.empty() || compiler.takes_spirv()) continue;
      throw UserError(fmt::format("{} is SPIR-V, and the compiler for {} takes only OpenCL C",
                                  source.name, target));
    }
    const std::string id = fmt::format("{}:0", report.platforms.size());
    report.platforms.emplace_back(compiler.platform()).devices.front().id = id;
    found.offline.emplace(id, compiler);
  }
  report.options = options;
  select_devices(report, options.devices);
  return found;
}

// A build of each source.
std::vector<Build> build_on(const Device& device, const Compilers& compilers, const KernelJob& job,
                            ProgressLine& progress) {
  const auto offline = compilers.offline.find(device.id);
  const BuildSettings settings{offline != compilers.offline.end(), job.audit || job.others,
                               job.others.has_value()};
  if (settings.is_offline) {
    const Compile compile = std::bind_front(&OfflineCompiler::compile, &offline->second);
    return build_sources(job.sources, device, compile, settings, progress);
  }
  Card card;  // nothing is launched, so there are no turns to share
  const Target target =
      make_target(device, compilers.inventory.locations.at(device.id), card, job.run);
  Lane lane(target);
  std::size_t programs = 0;
  const auto compile = [&](Program program, const std::string& label) {
    if (++programs % kProgramsInAWorker == 0) lane.session().close();
    if (opencl_version(device.properties) >= Version{1, 2})
      program.options += " -cl-kernel-arg-info";
    program.options = trim(program.options);
    return lane.run({.program = std::move(program), .describe_kernels = true}, label,
                    {.may_be_rejected = true});
  };
  return build_sources(job.sources, device, compile, settings, progress);
}

// For each source, a build on each device.
std::vector<std::vector<Build>> build_everywhere(const Compilers& compilers, const KernelJob& job) {
  const std::vector<const Device*> devices = compilers.inventory.report.devices();
  std::vector<std::vector<Build>> builds(job.sources.size(), std::vector<Build>(devices.size()));
  ProgressLine progress(devices.size() * job.sources.size());
  in_parallel(devices.size(), std::min<std::size_t>(kCompilersAtOnce, usable_cores()),
              [&](std::size_t index) {
                std::vector<Build> own = build_on(*devices[index], compilers, job, progress);
                for (std::size_t i = 0; i < own.size(); ++i) builds[i][index] = std::move(own[i]);
              });
  return builds;
}

void name_device(DeviceKernels& named, const Report& report) {
  for (const Platform& platform : report.platforms) {
    for (const Device& device : platform.devices) {
      if (device.id != named.id) continue;
      named.name = device.name;
      named.platform = platform.name;
    }
  }
}

// A device that the audit does not cover is its own, which tells something if it is from a report.
std::vector<KnownDevice> known_devices(const Report& report, const std::optional<Report>& audit) {
  const auto twins = audit ? audited_twins(report, *audit) : std::map<std::string, const Device*>();
  std::vector<KnownDevice> known;
  for (const Device* device : report.devices())
    known.push_back({device, twins.contains(device->id) ? twins.at(device->id) : device});
  return known;
}

std::string where_figures_are_from(const Report& local) {
  std::vector<std::string> names;
  for (const Platform& platform : local.platforms) {
    if (!platform.devices.empty()) names.push_back(platform.name);
  }
  return fmt::format("Nothing was built on these devices. The figures are estimates from here: {}.",
                     join(names, "; "));
}

}  // namespace

Report check_kernels(const KernelJob& job) {
  const Compilers compilers = find_compilers(job);
  const Report& local = compilers.inventory.report;
  const bool is_for_others = job.others && !local.devices().empty();
  Report report = is_for_others ? *job.others : local;
  if (is_for_others) {
    select_devices(report, job.run.devices);
    report.gate.reset();
    report.watch.reset();
    report.remarks.push_back(where_figures_are_from(local));
  } else if (job.others) {
    report.remarks.emplace_back(
        "--for needs a compiler on this machine: any OpenCL driver, such as PoCL, or --target.");
  }
  const std::vector<KnownDevice> judged = known_devices(report, job.audit);
  KernelCheck check{.file = job.sources.front().name, .options = job.options};
  for (const KernelSource& source : job.sources) {
    check.files.push_back(source.name);
    for (const Token& token : tokens_of(source.outline.text)) check.code.append(token.text) += ' ';
  }

  std::vector<std::vector<Build>> builds;
  if (!judged.empty()) builds = build_everywhere(compilers, job);
  for (std::size_t i = 0; i < builds.size(); ++i) {
    for (Build& build : builds[i]) name_device(build.device, local);
    if (is_for_others) {
      judge_for_others(job.sources[i], builds[i], known_devices(local, {}), judged, check);
    } else {
      judge_builds(job.sources[i], builds[i], judged, check);
    }
  }
  for (DeviceKernels& device : check.devices) name_device(device, report);
  for (const KnownDevice& known : judged) {
    if (!job.audit || known.audit != known.device) continue;
    check.problems.push_back(kernel_finding(
        "not-audited", "", Severity::note,
        "The report has no audit of a device of this name and driver version, so the reported "
        "limits stand.",
        {known.device->id}));
  }
  check.problems = merged_problems(check.problems);
  check.failed = !check.problems.empty() && check.problems.front().severity == Severity::error;
  report = finish_report(std::move(report));
  report.kernel = std::move(check);
  return report;
}

}  // namespace clprobe
