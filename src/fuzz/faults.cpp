#include "fuzz/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "audit/workarounds.h"
#include "cases/computed.h"
#include "clprobe/errors.h"
#include "generator/generator.h"
#include "model/text.h"
#include "system/files.h"
#include "system/path.h"
#include "system/progress.h"

namespace clprobe {
namespace {

std::string about_fault(const Target& target, const std::vector<std::string>& shape) {
  const std::string version = target.device.properties.text("CL_DRIVER_VERSION").value_or("");
  return printable(fmt::format("A random kernel{}{}, which failed on {} {}.",
                               shape.empty() ? "" : " with ", join(shape, ", "),
                               trim(target.location.identity.platform), trim(version)));
}

// Returns the file's path. A file of this name is of the same kernel, and its owner may have edited
// it since. If none can be written, the search goes on, and its report still has the kernel.
std::string keep(const std::string& folder, const std::string& probe, const std::string& text) {
  std::string file = fmt::format("{}{}{}.cl", folder, folder.ends_with('/') ? "" : "/", probe);
  try {
    std::error_code ignored;
    if (!std::filesystem::exists(path_of(file), ignored)) write_file(file, text);
    return file;
  } catch (const UserError& error) {
    log_warning(error.what());
    return "";
  }
}

}  // namespace

bool FaultCollection::resembles_known(FailureKind kind, const tree::RandomKernel& kernel) const {
  const std::set<std::string> shape = tree::shape_of(kernel);
  const std::set<std::string> flow = tree::flow_of(kernel);
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(known_, [&](const Known& each) {
    return each.kind == kind && each.flow == flow && std::ranges::includes(shape, each.shape);
  });
}

bool FaultCollection::count_if_known(const FailingKernel& failing) {
  const std::set<std::string> shape = tree::shape_of(*failing.generated.generated);
  const std::lock_guard lock(mutex_);
  // A reduction that was cut short might have ended at any shape within its own.
  Known* nearest = nullptr;
  for (Known& each : known_) {
    const bool may_be_same =
        each.kind == failing.outcome.failure->kind &&
        (failing.is_smallest ? each.shape == shape : std::ranges::includes(shape, each.shape));
    if (may_be_same && (nearest == nullptr || each.shape.size() > nearest->shape.size()))
      nearest = &each;
  }
  if (nearest != nullptr) ++nearest->fault.kernels;
  return nearest != nullptr;
}

void FaultCollection::add(const FailingKernel& failing, Lane& lane) {
  const Target& target = lane.target();
  const FailureKind kind = failing.outcome.failure->kind;
  const std::set<std::string> shape = tree::shape_of(*failing.generated.generated);
  FuzzFault fault{.probe = standalone_id(failing.generated),
                  .shape = {shape.begin(), shape.end()},
                  .source = failing.generated.own_source};
  const std::string text = probe_file_of(failing.generated, about_fault(target, fault.shape));

  std::unique_lock lock(mutex_);
  if (count_if_known(failing)) return;
  if (!folder_.empty()) fault.file = keep(folder_, fault.probe, text);
  // The result is that of the probe file, so that the commands that are given the file know it.
  const FeatureProbe probe = read_probes(fault.probe, text, false).front();
  const std::size_t index = known_.size();
  known_.push_back({kind, shape, tree::flow_of(*failing.generated.generated), fault});
  lock.unlock();

  CaseRuns runs{{failing.generated.info.id, {failing.outcome}}};
  try_workarounds({&failing.generated}, runs, lane);
  const CaseRuns renamed{{probe.cases.front().info.id, runs.begin()->second}};
  lock.lock();
  known_[index].result = feature_result(probe, target.device.properties, target.options, renamed);
}

std::size_t FaultCollection::size() const {
  const std::lock_guard lock(mutex_);
  return known_.size();
}

void FaultCollection::report_to(FuzzedDevice& fuzzed, Device& device) const {
  for (const Known& each : known_) {
    fuzzed.faults.push_back(each.fault);
    device.features.push_back(each.result);
  }
}

}  // namespace clprobe
