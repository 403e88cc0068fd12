#include "audit/workarounds.h"

#include <fmt/format.h>

#include "audit/probe_trials.h"
#include "cases/batches.h"
#include "cases/case_trial.h"
#include "cases/computed.h"
#include "cases/registry.h"
#include "model/text.h"
#include "system/console.h"
#include "system/parallel.h"

namespace clprobe {
namespace {

struct CompilerSwitch {
  std::string_view platform;  // a part of its name; empty for every driver
  bool is_for_cpus;
  std::string_view change;  // a build option, or NAME=value for a variable
};

// A driver's name chooses only what to try. Nothing is advised that did not cure a case.
constexpr CompilerSwitch kSwitches[] = {
    {"", false, "-cl-opt-disable"},
    // PoCL's manual: its other way to run a group's work-items in one function.
    {"Portable Computing Language", true, "POCL_WORK_GROUP_METHOD=cbs"},
    // Intel's guide to its CPU runtime: no work-items in the lanes of vectors.
    {"Intel(R) OpenCL", true, "CL_CONFIG_USE_VECTORIZER=False"},
};

bool is_worth_trying(const Case& each, const Outcome& outcome, const Target& target) {
  if (!outcome.failure || outcome.stopped_card || !each.function.empty() || each.builtin)
    return false;
  if (is_optional(each, target.device.properties)) return false;
  if (each.info.impact != Impact::common && !target.options.deep) return false;
  // Elsewhere a crash is mostly that of a feature, and not of the code that was made for it.
  return outcome.failure->kind == FailureKind::wrong_data ||
         (outcome.failure->kind == FailureKind::crash &&
          is_of_ordinary_kernels(probe_of(each.info.id)));
}

// An outcome for each case.
std::vector<Outcome> try_change(const Batch& failing, std::string_view change, Lane& lane) {
  const Target& target = lane.target();
  std::vector<Trial> trials =
      batch_trials(failing, target.device.properties, target.options.seed, Rows::apart);
  ProbeTrials attempts(lane);
  std::vector<Outcome> outcomes(failing.size());
  for (std::size_t i = 0; i < failing.size(); ++i) {
    if (change.starts_with('-')) trials[i].program.options += fmt::format(" {}", change);
    const std::string label = fmt::format("{} with {}", failing[i]->info.id, change);
    for (int passes = 0; passes < kPassesForCure && outcomes[i].passed(); ++passes)
      outcomes[i] = attempts.run_once(trials[i], label, {.keep_after_wrong_data = true});
  }
  return outcomes;
}

}  // namespace

std::vector<std::string> workarounds_for(const Target& target) {
  std::vector<std::string> changes;
  for (const CompilerSwitch& each : kSwitches) {
    if (!contains_ignoring_case(target.location.identity.platform, each.platform)) continue;
    if (each.is_for_cpus && !target.timeouts.runs_on_host) continue;
    const std::vector<std::string> setting = split(each.change, "=");
    if (setting.size() == 1 || environment_variable(setting[0].c_str()) != setting[1])
      changes.emplace_back(each.change);
  }
  return changes;
}

Target with_variable(Target target, const std::string& change) {
  const std::vector<std::string> setting = split(change, "=");
  target.location.route.environment[setting.at(0)] = setting.at(1);
  return target;
}

void try_workarounds(const Batch& batch, CaseRuns& runs, Lane& lane) {
  const Target& target = lane.target();
  Batch failing;
  for (const Case* each : batch) {
    if (is_worth_trying(*each, runs.at(each->info.id).outcome, target)) failing.push_back(each);
  }
  if (failing.empty()) return;
  // There is one build option, so only one of these uses the lane. A variable needs its own worker.
  const std::vector<std::string> changes = workarounds_for(target);
  std::vector<std::vector<Outcome>> outcomes(changes.size());
  in_parallel(changes.size(), lane.is_alone() ? 1 : changes.size(), [&](std::size_t index) {
    const std::string& change = changes[index];
    if (change.starts_with('-')) {
      outcomes[index] = try_change(failing, change, lane);
      return;
    }
    const Target changed = with_variable(target, change);
    Lane fresh(changed);
    outcomes[index] = try_change(failing, change, fresh);
  });
  for (std::size_t index = 0; index < changes.size(); ++index) {
    for (std::size_t i = 0; i < failing.size(); ++i) {
      const Outcome& outcome = outcomes[index][i];
      if (!outcome.undecided)
        runs.at(failing[i]->info.id).workarounds.push_back({changes[index], outcome.passed()});
    }
  }
}

}  // namespace clprobe
