#include "audit/jobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>
#include <numeric>

#include "audit/probe_runs.h"
#include "audit/workarounds.h"
#include "cases/case_trial.h"
#include "cases/computed.h"
#include "cases/registry.h"
#include "model/text.h"
#include "model/units.h"
#include "system/console.h"

namespace clprobe {
namespace {

// With the controls that they need.
std::vector<const Case*> selected_cases(const RunOptions& options) {
  std::vector<const Case*> cases;
  bool needs_controls = false;
  for (const FeatureProbe& probe : feature_probes()) {
    for (const Case& each : probe.cases) {
      if (probe.info.id == kSmokeProbe || !is_case_selected(probe.info, each.info.id, options))
        continue;
      cases.push_back(&each);
      needs_controls = needs_controls || !probe.attribute.empty();
    }
  }
  for (const Case& control : attribute_controls().cases) {
    if (needs_controls) cases.push_back(&control);
  }
  return cases;
}

// A lane's next worker costs as much as several jobs, so what is likely to use up a worker comes
// late: builds with -Werror, after which a refusal does not count; ordinary kernels, which many
// compilers get wrong; and cases that need a worker to themselves.
constexpr std::size_t kWerrorRound = 40;
constexpr std::size_t kOrdinaryKernelsRound = 60;
constexpr std::size_t kOwnWorkerRound = 80;
// Risky cases follow the known faults, which kept the baseline's run from them. Were they to crash
// first, a GPU that has not changed would show a new fault.
constexpr std::size_t kKnownFaultRound = 100;
constexpr std::size_t kRiskyRound = 200;

// Only a GPU is stopped by a fault.
bool is_known_fault(std::string_view id, const RunOptions& options, const Properties& device) {
  return needs_caution(device) && (std::ranges::count(options.run_last, id) > 0 ||
                                   std::ranges::count(options.run_last, probe_of(id)) > 0);
}

std::size_t earliest_round(const Case& each, const RunOptions& options, const Properties& device) {
  if (is_risky(each, device) && needs_caution(device)) return kRiskyRound;
  if (is_known_fault(each.info.id, options, device)) return kKnownFaultRound;
  if (needs_own_worker(each, device)) return kOwnWorkerRound;
  if (is_of_ordinary_kernels(probe_of(each.info.id))) return kOrdinaryKernelsRound;
  const HeaderLine* build_options = each.setting("options");
  return build_options != nullptr && has_werror(build_options->text) ? kWerrorRound : 0;
}

// A case comes in a later round than its prerequisite.
std::size_t round_of(const Case& each, const RunOptions& options, const Properties& device) {
  const std::size_t own = earliest_round(each, options, device);
  const Case* before = find_case(each.prerequisite());
  return std::max(before != nullptr ? round_of(*before, options, device) + 1 : 0, own);
}

// Built-in functions take long to compile, and most other cases long to run. With the two kinds
// mixed evenly, some lanes compile while the others take their turns on the device.
std::vector<Batch> evenly_mixed(std::vector<Batch> batches) {
  const auto is_of_builtins = [](const Batch& batch) { return batch.front()->builtin != nullptr; };
  const std::size_t builtins = std::ranges::count_if(batches, is_of_builtins);
  const std::size_t others = batches.size() - builtins;
  std::size_t builtins_seen = 0;
  std::size_t others_seen = 0;
  std::multimap<std::size_t, Batch> by_place;
  for (Batch& batch : batches) {
    const std::size_t place =
        is_of_builtins(batch) ? ++builtins_seen * others : ++others_seen * builtins;
    by_place.emplace(place, std::move(batch));
  }
  batches.clear();
  for (auto& entry : by_place) batches.push_back(std::move(entry.second));
  return batches;
}

bool have_same_program(const LimitProbe& a, const LimitProbe& b) {
  const auto program_of = [](const LimitProbe& probe) {
    return probe.trial_at(Properties(), 16, 1, false).program;
  };
  return program_of(a) == program_of(b);
}

}  // namespace

std::string_view Job::name() const {
  return limit != nullptr ? limit->info.id : probe_of(batch.front()->info.id);
}

void Job::run(Lane& lane) {
  const std::size_t refusals = lane.memory_refusals();
  if (limit != nullptr) {
    result = run_limit_probe(*limit, lane);
  } else {
    ProbeTrials trials(lane);  // its worker serves the workarounds too
    runs = run_batch(batch, trials);
    try_workarounds(batch, runs, lane);
  }
  found_memory_taken = lane.memory_refusals() > refusals;
}

std::string Job::summary() const {
  if (result) {
    return fmt::format("{}: {}{}", name(), name_of(result->verdict),
                       result->works ? ", up to " + quantity(*result->works, result->unit) : "");
  }
  std::vector<std::string> probes;
  for (const Case* each : batch) {
    if (probes.empty() || probes.back() != probe_of(each->info.id))
      probes.emplace_back(probe_of(each->info.id));
  }
  const auto passed = std::count_if(runs.begin(), runs.end(), [](const auto& entry) {
    return entry.second.outcome.passed() && !entry.second.was_held_back;
  });
  return fmt::format("{}: {} of {} passed",
                     probes.empty() ? std::string(name()) : some_of(probes, 2), passed,
                     quantity(batch.size(), "cases"));
}

bool Job::wants_another_try() const {
  return found_memory_taken || (result && result->stopped_by == Stop::machine) ||
         std::any_of(runs.begin(), runs.end(), [](const auto& entry) {
           return entry.second.outcome.undecided.value_or(Undecided()).stop == Stop::machine;
         });
}

std::vector<Job> plan_jobs(const RunOptions& options, const Properties& device) {
  std::vector<Job> jobs;
  std::vector<Job> late_limits;
  for (const LimitProbe& probe : limit_probes()) {
    if (!is_selected(probe.info, options)) continue;
    const bool is_last = is_known_fault(probe.info.id, options, device);
    (is_last ? late_limits : jobs).push_back({.limit = &probe, .is_known_fault = is_last});
  }
  for (std::size_t i = 1; i < jobs.size(); ++i)
    jobs[i].reuses_build = have_same_program(*jobs[i - 1].limit, *jobs[i].limit);
  std::map<std::size_t, std::vector<const Case*>> rounds{{kKnownFaultRound, {}}};
  for (const Case* each : selected_cases(options)) {
    if (why_unsupported(*each, device).empty())
      rounds[round_of(*each, options, device)].push_back(each);
  }
  std::map<std::string_view, std::size_t> job_of;  // by case
  for (const auto& [round, cases] : rounds) {
    if (round == kKnownFaultRound) jobs.insert(jobs.end(), late_limits.begin(), late_limits.end());
    std::vector<Batch> batches =
        plan_batches(cases, device, options.fresh_workers ? 1 : kLargestBatch);
    if (round == 0) batches = evenly_mixed(std::move(batches));
    // The largest are the likeliest to have a failure.
    if (round == kOrdinaryKernelsRound) std::ranges::stable_sort(batches, {}, std::ranges::size);
    for (Batch& batch : batches) {
      for (const Case* each : batch) job_of[each->info.id] = jobs.size();
      Job job{.batch = std::move(batch), .is_known_fault = round == kKnownFaultRound};
      // A fault stops the card, and must leave the same cases untried in every run.
      if (round >= kKnownFaultRound) {
        job.waits_for.resize(jobs.size());
        std::iota(job.waits_for.begin(), job.waits_for.end(), 0);
      }
      if (const auto before = job_of.find(job.batch.front()->prerequisite());
          before != job_of.end())
        job.waits_for.push_back(job.prerequisite.emplace(before->second));
      jobs.push_back(std::move(job));
    }
  }
  return jobs;
}

void JobBoard::run(std::size_t index, Lane& lane) {
  Job& job = jobs_[index];
  // Even if the job throws, those that wait for it must go on.
  const std::shared_ptr<void> mark_done(nullptr, [&](void* /*nothing*/) {
    const std::lock_guard lock(mutex_);
    done_[index] = true;
    one_is_done_.notify_all();
  });
  {
    std::unique_lock lock(mutex_);
    one_is_done_.wait(lock, [&] {
      return std::all_of(job.waits_for.begin(), job.waits_for.end(),
                         [&](std::size_t other) { return done_[other]; });
    });
  }
  if (job.prerequisite) {
    const CaseRuns& runs = jobs_[*job.prerequisite].runs;
    const auto before = runs.find(job.batch.front()->prerequisite());
    if (before != runs.end() && !lane.target().card.stopped &&
        (before->second.outcome.failure || before->second.was_held_back)) {
      for (const Case* each : job.batch) job.runs[each->info.id] = {.was_held_back = true};
      return;
    }
  }
  if (!interrupted() || job.limit == nullptr) job.run(lane);
}

}  // namespace clprobe
