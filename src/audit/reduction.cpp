#include "audit/reduction.h"

#include <utility>
#include <vector>

#include "audit/probe_runs.h"
#include "cases/case_trial.h"
#include "cases/computed.h"
#include "system/console.h"

namespace clprobe {

std::vector<FailingKernel> reduction_steps(Lane& lane, const Case& generated,
                                           const tree::KernelTest& will_do) {
  const Target& target = lane.target();
  std::vector<FailingKernel> steps;
  const auto still_fails = [&](const tree::RandomKernel& kernel) {
    Case smaller = generated_case(kernel);
    Outcome outcome = lane.run(case_trial(smaller, target.device.properties, 0),
                               "reducing " + generated.info.id, kKeepWorker);
    if (!outcome.failure) return false;
    const Failure& first = *(steps.empty() ? outcome : steps.front().outcome).failure;
    const bool is_alike =
        outcome.failure->kind == first.kind && outcome.failure->code == first.code;
    if (!is_alike && !outcome.stopped_card) return false;
    steps.push_back({std::move(smaller), std::move(outcome)});
    return true;
  };
  if (!still_fails(*generated.generated)) return steps;
  bool was_cut_short = false;
  tree::reduce(*generated.generated, still_fails, [&](const tree::RandomKernel& kernel) {
    was_cut_short = was_cut_short || interrupted() || target.card.stopped || will_do(kernel);
    return was_cut_short;
  });
  steps.back().is_smallest = !was_cut_short;
  return steps;
}

std::optional<FailingKernel> proven(Lane& lane, std::vector<FailingKernel> steps) {
  // A fault that comes and goes can let a step through that does not have it.
  for (std::size_t count = steps.size(); count > 0; count /= 2) {
    FailingKernel& step = steps[count - 1];
    if (step.outcome.stopped_card) return step;
    lane.session().close();
    Outcome outcome = run_batch({&step.generated}, lane).at(step.generated.info.id).outcome;
    if (outcome.failure) return FailingKernel{step.generated, std::move(outcome), step.is_smallest};
    // What the user has waited for is kept, as a failure that was not proven.
    if (interrupted() || lane.target().card.stopped) {
      step.outcome.undecided = outcome.undecided;
      return step;
    }
  }
  return std::nullopt;
}

void keep_caches_in(const std::string& folder, Target& target) {
  EnvironmentChanges& variables = target.location.route.environment;
  for (const char* name : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "MESA_SHADER_CACHE_DIR"})
    variables[name] = folder;
  variables["CUDA_CACHE_DISABLE"] = "1";
  variables["NEO_CACHE_PERSISTENT"] = "0";
  variables["AMD_COMGR_CACHE"] = "0";
}

}  // namespace clprobe
