#include "replay/replay.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>

#include "audit/audit.h"
#include "clprobe/errors.h"
#include "drivers/inventory.h"
#include "model/lists.h"
#include "model/selection.h"
#include "model/text.h"
#include "replay/judge.h"
#include "rules/rules.h"
#include "source/outline.h"
#include "system/console.h"
#include "system/files.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {
namespace {

std::string content_of(const std::string& folder, const ContentId& id) {
  std::ifstream in(path_of(folder + "/" + id), std::ios::binary);
  return {std::istreambuf_iterator<char>(in), {}};
}

SavedBuild build_of(const SavedProgram& program, const std::string& folder) {
  SavedBuild build;
  for (const SavedUnit& saved : program.units) {
    Program& unit =
        build.units.emplace_back(Program{content_of(folder, saved.content), saved.options});
    if (saved.is_spirv) {
      unit.spirv.resize(unit.source.size() / kWordBytes);
      std::memcpy(unit.spirv.data(), unit.source.data(), unit.spirv.size() * kWordBytes);
      unit.source.clear();
    }
    append(build.constants, saved.constants);
  }
  if (program.is_linked) build.link_options = program.link_options;
  // One compiler's warning is no reason to lose a witness, and NVIDIA's keeps this option for good.
  return without_options(build, {"-Werror"});
}

// Of a linked program, it replaces the unit that defines the kernel.
void put_source(const std::string& source, const std::string& kernel, SavedBuild& build) {
  Program* unit = find_where(build.units, [&](const Program& each) {
    return defines_all(outline_of(each.source), {kernel});
  });
  if (unit == nullptr) unit = &build.units.at(0);
  *unit = {source, unit->options};
  build.constants.clear();
}

LaunchResult recorded_result(const Recording& recording, const SavedLaunch& launch,
                             const std::string& folder) {
  if (launch.finished) {
    return {.outputs = transformed(launch.memory, [&](const SavedMemory& memory) {
              return folder + "/" + memory.after;
            })};
  }
  if (launch.error != 0) {
    const Failure failure{.call = "clEnqueueNDRangeKernel", .code = launch.error};
    return {.death = failure, .reason = describe(failure)};
  }
  const std::string how = recording.interrupted ? "the program was interrupted in this launch"
                          : recording.signal.empty()
                              ? "the program ended in this launch"
                              : "the program died of " + recording.signal + " in this launch";
  const FailureKind kind = recording.interrupted ? FailureKind::hang : FailureKind::crash;
  return {.death = Failure{.kind = kind, .detail = how}, .reason = how};
}

// The kernels to replay, in the order of their first launches.
std::vector<std::string> chosen_kernels(const Recording& recording, const ReplayTerms& terms) {
  std::vector<std::string> names;
  std::set<std::string> seen;
  const auto add = [&](const std::string& name) {
    if (seen.insert(name).second) names.push_back(name);
  };
  for (const SavedLaunch& launch : recording.launches) add(launch.kernel);
  for (const UnsavedKernel& kernel : recording.unsaved) add(kernel.kernel);
  if (terms.kernel.empty()) {
    if (terms.source && names.size() > 1)
      throw UserError("--source needs --kernel, with one of " + some_of(names, 12));
    return names;
  }
  if (!seen.contains(terms.kernel)) {
    throw UserError(fmt::format("the recording has no kernel '{}'; it has {}", terms.kernel,
                                names.empty() ? "none" : some_of(names, 12)));
  }
  return {terms.kernel};
}

// A program's source, as one text, and what that leaves open to a kernel.
struct LaunchSource {
  SavedBuild build;
  std::string text;
  std::string options;
  Leeway leeway;
};

class Replayer {
 public:
  Replayer(const Recording& recording, const std::string& folder, const ReplayTerms& terms,
           const RunOptions& options)
      : recording_(recording),
        folder_(folder),
        terms_(terms),
        options_(options),
        recorded_(transformed(recording.devices, implementation_of)) {}

  ReplayResult run() {
    const std::vector<std::string> kernels = chosen_kernels(recording_, terms_);
    find_witnesses();
    Replay replay{.oclgrind = referee_ ? referee_->implementation().name : "",
                  .confined = !terms_.trusted,
                  .edited = terms_.source.has_value()};
    for (const Implementation& each : recorded_) add_new(replay.recorded, each.name);
    for (const Runner& each : devices_) replay.at_hand.push_back(each.label());
    ProgressLine progress(kernels.size());
    for (const std::string& kernel : kernels) {
      progress.show(kernel);
      const ReplayedKernel& result = replay.kernels.emplace_back(replay_kernel(kernel));
      progress.count_one(fmt::format("{} {}", name_of(result.verdict), kernel));
    }
    Report report = inventory_.report;
    report.replay = std::move(replay);
    return {finish_report(std::move(report)), std::move(wrong_launches_)};
  }

 private:
  // Oclgrind is the referee and no device, whatever -d says.
  void find_witnesses() {
    RunOptions all = options_;
    all.devices.clear();
    inventory_ = list_devices(all);
    if (auto oclgrind = find_oclgrind(inventory_))
      referee_.emplace(oclgrind->first, confined(oclgrind->second), options_, scratch_.path());
    Report& report = inventory_.report;
    report.options = options_;
    select_devices(report, options_.devices);
    if (report.devices().empty() && !report.unselected.empty())
      throw UserError(nothing_selected(report).message);
    for (const Platform& platform : report.platforms) {
      if (is_oclgrind(platform.properties)) continue;
      for (const Device& device : platform.devices) add_witness(platform, device);
    }
    std::vector<const Properties*> devices;
    for (const SavedDevice& each : recording_.devices) devices.push_back(&each.properties);
    if (referee_) devices.push_back(&referee_->implementation().properties.properties);
    if (devices.empty()) return;
    for (const std::string& name : extensions(*devices.front())) {
      if (std::ranges::all_of(devices,
                              [&](const auto* each) { return has_extension(*each, name); }))
        common_extensions_.insert(name);
    }
  }

  DeviceLocation confined(DeviceLocation location) const {
    if (!terms_.trusted) location.confinement = Confinement{folder_, scratch_.path()};
    return location;
  }

  void add_witness(const Platform& platform, const Device& device) {
    const Runner* same_card = find_where(devices_, [&](const Runner& other) {
      return needs_caution(device.properties) &&
             may_be_same_card(other.target().device.properties, device.properties);
    });
    Card& card = same_card != nullptr ? same_card->target().card : cards_[device.id];
    devices_.emplace_back(
        implementation_of({platform.properties, device.properties}),
        make_target(device, confined(inventory_.locations.at(device.id)), card, options_),
        platform.devices.size() > 1 ? device.id : "");
  }

  LaunchSource source_of(const SavedLaunch& launch) const {
    LaunchSource source{build_of(recording_.programs[launch.program], folder_)};
    if (terms_.source) put_source(*terms_.source, launch.kernel, source.build);
    for (const Program& unit : source.build.units) {
      if (!unit.spirv.empty()) return {source.build};
      source.text += unit.source + "\n";
      source.options += unit.options + " ";
    }
    source.options += source.build.link_options.value_or("");
    source.leeway = leeway_of(source.text, source.options, launch.kernel, common_extensions_);
    return source;
  }

  LaunchVerdict replay_launch(const SavedLaunch& launch, const LaunchSource& source,
                              bool waits_for_referee) {
    const std::string results = scratch_.path() + "/results";
    std::error_code ignored;
    std::filesystem::remove_all(path_of(results), ignored);
    std::filesystem::create_directory(path_of(results), ignored);
    const LaunchFacts facts{
        launch, source.leeway, memory_layouts(launch, source.leeway, source.text, source.options),
        transformed(launch.memory,
                    [&](const SavedMemory& each) { return folder_ + "/" + each.before; })};
    Witnesses witnesses{.recorded = recorded_[launch.device],
                        .devices = devices_,
                        .referee = referee_ ? &*referee_ : nullptr,
                        .waits_for_referee = waits_for_referee};
    if (!terms_.source) witnesses.recorded_result = recorded_result(recording_, launch, folder_);
    return judge_launch({source.build, launch, folder_, results}, facts, witnesses);
  }

  ReplayedKernel replay_kernel(const std::string& name) {
    std::optional<ReplayedKernel> worst;
    std::uint64_t launches = 0;
    std::uint64_t compared = 0;
    std::map<std::size_t, LaunchSource> sources;  // by program
    for (const SavedLaunch& launch : recording_.launches) {
      if (launch.kernel != name) continue;
      ++launches;
      if (interrupted() || (worst && worst->verdict >= ReplayVerdict::driver_fault)) continue;
      if (!sources.contains(launch.program)) sources[launch.program] = source_of(launch);
      LaunchVerdict found = replay_launch(launch, sources.at(launch.program),
                                          !worst || worst->verdict < ReplayVerdict::differs);
      if (interrupted()) continue;
      compared += found.kernel.verdict != ReplayVerdict::not_compared ? 1 : 0;
      if (found.wrong_launch) wrong_launches_[name] = std::move(*found.wrong_launch);
      const auto rank = [](const ReplayedKernel& each) {
        return std::pair(each.verdict, each.defect || each.failure);
      };
      if (!worst || rank(found.kernel) > rank(*worst)) worst = std::move(found.kernel);
    }
    ReplayedKernel kernel = worst.value_or(ReplayedKernel{.reason = "The run was interrupted."});
    const UnsavedKernel* unsaved = find_in(recording_.unsaved, name, &UnsavedKernel::kernel);
    if (unsaved != nullptr && kernel.verdict <= ReplayVerdict::agrees) {
      kernel = {.reason = fmt::format("{} recorded: {}.",
                                      launches == 0 ? "It could not be" : "Not all of it could be",
                                      unsaved->reason)};
    }
    kernel.name = name;
    kernel.launches = launches;
    kernel.compared = compared;
    return kernel;
  }

  const Recording& recording_;
  const std::string& folder_;
  const ReplayTerms& terms_;
  const RunOptions& options_;
  std::vector<Implementation> recorded_;
  TemporaryFolder scratch_;
  Inventory inventory_;
  std::map<std::string, Card> cards_;
  std::vector<Runner> devices_;
  std::optional<Referee> referee_;
  std::set<std::string> common_extensions_;
  std::map<std::string, WrongLaunch> wrong_launches_;
};

}  // namespace

void require_confinement(const ReplayTerms& terms) {
  if (terms.trusted) return;
  if (const std::string reason = why_not_confinable(); !reason.empty()) {
    throw UserError(fmt::format(
        "a recording is code, and it cannot be confined here: {}. If you trust whoever made it, "
        "add --trusted",
        reason));
  }
}

ReplayResult replay(const Recording& recording, const std::string& folder, const ReplayTerms& terms,
                    const RunOptions& options) {
  require_confinement(terms);
  return Replayer(recording, folder, terms, options).run();
}

}  // namespace clprobe
