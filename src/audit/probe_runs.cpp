#include "audit/probe_runs.h"

#include <fmt/core.h>

#include <algorithm>

#include "audit/probe_trials.h"
#include "audit/search.h"
#include "model/text.h"
#include "model/units.h"
#include "registry.h"

namespace clprobe {
namespace {

// A stall of the control has nothing to be compared with, so it is not called a hang.
Outcome as_control(Outcome outcome) {
  if (!outcome.failure || outcome.failure->kind != FailureKind::hang) return outcome;
  return {.undecided = Undecided{"even the smallest trial stalled: " + describe(outcome)}};
}

bool query_failed(const Device& device, std::string_view query) {
  return std::any_of(device.failed_queries.begin(), device.failed_queries.end(),
                     [&](const FailedQuery& failed) { return failed.property == query; });
}

void search_on_lane(const LimitProbe& probe, const LimitPlan& plan, Lane& lane,
                    LimitResult& result) {
  const Target& target = lane.target();
  const RunOptions& options = target.options;
  const auto start = Clock::now();
  ProbeTrials trials(lane);
  const auto attempt = [&](std::uint64_t size) -> Outcome {
    if (seconds_since(start) > options.probe_time) {
      return {.undecided =
                  Undecided{"the probe's time ran out; --probe-time raises it", Stop::time}};
    }
    const bool is_control = size <= plan.control;
    const TrialTerms terms{
        .program_known = !is_control && !plan.build_each_size,
        .past_limit = size > std::min(result.reported.value_or(kNoLimit), plan.other_limit)};
    Outcome outcome =
        trials.run(probe.trial_at(target.device.properties, size, result.seed, options.thorough),
                   fmt::format("{} at {}", result.probe, quantity(size, result.unit)), terms);
    return is_control ? as_control(std::move(outcome)) : outcome;
  };
  search_limit({plan, result.reported, target.memory_budget, options.beyond,
                needs_caution(target.device.properties)},
               attempt, result);
  // A driver may keep what it set aside for the largest trial.
  if (probe.info.beyond_only) lane.session().close();
  const bool whole = result.works && (options.thorough || result.works <= plan.checked_whole);
  result.coverage = whole ? Coverage::full : Coverage::sampled;
  result.seconds = seconds_since(start);
}

// A failure counts only if it comes again in a fresh worker, or if it stopped the card.
Outcome run_case(const FeatureProbe& probe, const Case& trial_case, ProbeTrials& trials) {
  const std::string label = fmt::format("{} ({})", probe.info.id, trial_case.name);
  const TrialTerms terms{.may_be_rejected = !trial_case.required};
  Outcome first = trials.run(trial_case.trial, label, terms);
  if (probe.info.id == kSmokeProbe) first = as_control(std::move(first));
  if (!first.failure || first.stopped_card || terms.expects(first)) return first;
  Outcome second = trials.run(trial_case.trial, label, terms);
  if (!second.passed()) return second;
  return {.undecided =
              Undecided{fmt::format("it failed once ({}) and then worked", describe(first))}};
}

void run_cases(const FeatureProbe& probe, const std::vector<Case>& cases, Lane& lane,
               FeatureResult& result) {
  ProbeTrials trials(lane);
  std::vector<CaseOutcome> outcomes;
  std::vector<std::string> names;
  for (const Case& trial_case : cases) {
    if (!trial_case.required && trial_case.trial.buffer_bytes() > lane.target().memory_budget) {
      result.details[trial_case.name] = "not tried: over the memory budget";
      continue;
    }
    const Outcome outcome = run_case(probe, trial_case, trials);
    if (outcome.undecided) {
      result.reason = outcome.undecided->reason;
      result.stopped_by = outcome.undecided->stop;
      return;
    }
    if (outcome.stopped_card) result.stopped_by = Stop::card_fault;
    if (outcome.failure && trial_case.required) {
      result.result = Support::broken;
      result.reason = fmt::format("{}: {}", trial_case.name, describe(outcome));
      result.failed_case = trial_case.name;
      result.failure = outcome.failure;
      return;
    }
    outcomes.push_back({trial_case.name, outcome});
    names.push_back(trial_case.name);
  }
  if (outcomes.empty()) {
    result.reason = "the memory budget allows none of its trials; --memory-budget raises it";
    result.stopped_by = Stop::memory_budget;
    return;
  }
  result.result = Support::works;
  result.reason = "checked: " + join(names, "; ");
  if (probe.conclude) probe.conclude(lane.target().device.properties, outcomes, result);
}

}  // namespace

LimitResult run_limit_probe(const LimitProbe& probe, Lane& lane) {
  const Device& device = lane.target().device;
  const ProbeInfo& info = probe.info;
  LimitResult result{.probe = std::string(info.id),
                     .unit = std::string(info.unit),
                     .reported = reported_figure(info, device.properties),
                     .seed = lane.target().options.seed,
                     .probe_revision = probe.revision};
  if (!info.query.empty()) result.query = info.query;

  const std::uint64_t figure = result.reported.value_or(0);
  const std::optional<LimitPlan> plan = probe.plan(device.properties, figure);
  if (query_failed(device, info.query)) {
    result.reason = fmt::format("the driver did not answer {}", info.query);
  } else if (!plan || (result.query && figure < plan->step)) {
    result.verdict = Verdict::unsupported;
    result.reason = "the device does not advertise it";
  } else {
    search_on_lane(probe, *plan, lane, result);
  }
  return result;
}

FeatureResult run_feature_probe(const FeatureProbe& probe, Lane& lane) {
  FeatureResult result{.probe = std::string(probe.info.id),
                       .seed = lane.target().options.seed,
                       .probe_revision = probe.revision};
  const auto start = Clock::now();
  const std::vector<Case> cases = probe.cases_for(lane.target().device.properties, result.seed);
  if (cases.empty()) {
    result.result = Support::unsupported;
    result.reason = "the device does not advertise it";
  } else {
    run_cases(probe, cases, lane, result);
    result.seconds = seconds_since(start);
  }
  return result;
}

}  // namespace clprobe
