#include "audit/probe_runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "audit/probe_trials.h"
#include "audit/search.h"
#include "model/units.h"

namespace clprobe {
namespace {

bool query_failed(const Device& device, std::string_view query) {
  return std::any_of(device.failed_queries.begin(), device.failed_queries.end(),
                     [&](const FailedQuery& failed) { return failed.property == query; });
}

// A verdict of `verified` says that smaller sizes work too: powers of two and their neighbours.
// Where some drivers compile again for each size, a default audit takes fewer or none.
std::vector<std::uint64_t> sizes_between(const ProbeInfo& probe, const LimitPlan& plan, bool deep) {
  using Sizes = std::vector<std::uint64_t>;
  if (probe.beyond_only) return {};
  if (plan.build_each_size) return deep ? Sizes{17 * plan.step, 1023 * plan.step} : Sizes{};
  if (probe.unit == "work-items" && !deep)
    return probe.id == "work-group" ? Sizes{7, 32, 65, 128, 255, 512} : Sizes{};
  const unsigned with_neighbours = deep ? 24 : 12;
  const unsigned last = deep ? 26 : 22;
  Sizes sizes;
  for (unsigned power = 1; power <= last; ++power) {
    for (unsigned side = 0; side < 3; ++side) {
      const bool is_all =
          power <= with_neighbours && (probe.unit != "work-items" || probe.id == "work-group");
      // A card stops at its first fault, so a round size comes before the one just past it.
      if (is_all || side == power % 3 || (side == 1 && power % 3 == 2))
        sizes.push_back(((std::uint64_t{1} << power) + side - 1) * plan.step);
    }
  }
  return sizes;
}

void search_on_lane(const LimitProbe& probe, const LimitPlan& plan, Lane& lane,
                    LimitResult& result) {
  const Target& target = lane.target();
  const RunOptions& options = target.options;
  const auto start = Clock::now();
  ProbeTrials trials(lane);
  std::map<std::uint64_t, std::optional<Failure>> failures;  // by the sizes tried
  const auto attempt = [&](std::uint64_t size) -> Outcome {
    // What has been seen may still be confirmed when the time is up.
    if (!failures.contains(size) && seconds_since(start) > options.probe_time)
      return Outcome::not_decided("the probe's time ran out; --probe-time raises it", Stop::time);
    const bool is_control = size <= plan.control;
    const TrialTerms terms{
        .program_known = !is_control && !plan.build_each_size,
        .past_limit = size > std::min(result.reported.value_or(kNoLimit), plan.other_limit)};
    const Trial trial =
        probe.trial_at(target.device.properties, size, result.seed, options.thorough);
    const std::string label = fmt::format("{} at {}", result.probe, quantity(size, result.unit));
    std::optional<Failure>& failure = failures[size];
    Outcome outcome =
        failure ? trials.confirm(trial, label, terms, *failure) : trials.run(trial, label, terms);
    failure = outcome.failure;
    return is_control ? as_control(std::move(outcome)) : outcome;
  };
  const auto required = options.required_sizes.find(result.probe);
  const bool repeated = search_limit(
      {plan, result.reported, target.memory_budget, options.beyond,
       needs_caution(target.device.properties),
       required != options.required_sizes.end() ? required->second : std::vector<std::uint64_t>(),
       sizes_between(probe.info, plan, options.deep)},
      attempt, result);
  if (!repeated && result.verdict == Verdict::inconclusive && trials.device_is_unstable())
    result.stopped_by = Stop::unstable;
  // A driver may keep what it set aside for the largest trial.
  if (probe.info.beyond_only) lane.session().close();
  const bool whole = result.works && (options.thorough || result.works <= plan.checked_whole);
  result.coverage = whole ? Coverage::full : Coverage::sampled;
  result.seconds = seconds_since(start);
}

}  // namespace

LimitResult run_limit_probe(const LimitProbe& probe, Lane& lane) {
  const Device& device = lane.target().device;
  const ProbeInfo& info = probe.info;
  LimitResult result{.probe = std::string(info.id),
                     .unit = std::string(info.unit),
                     .reported = reported_figure(info, device.properties),
                     .seed = lane.target().options.seed,
                     .probe_revision = probe.revision()};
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

}  // namespace clprobe
