#include "cases/results.h"

#include <fmt/format.h>

#include <algorithm>

#include "cases/case_trial.h"
#include "cases/registry.h"
#include "cases/weights.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostTitlesListed = 6;
constexpr std::size_t kMostReasonsListed = 3;

// The worker knows only the bounds of a built-in function's result, and not which of the wrong
// calls weighs most. That is the one for a reproducer.
Failure explained(Failure failure, const Case& each, const Properties& device, std::uint32_t seed) {
  if (!each.builtin || failure.mismatches.empty()) return failure;
  const std::vector<Mismatch> calls = calls_of(each, device, seed);
  for (Mismatch& mismatch : failure.mismatches)
    mismatch.expected = calls.at(mismatch.element.value_or(0)).expected;
  failure.detail = detail_of(failure);
  const Mismatch* worst = weight_of(each, failure, device).mismatch;
  if (failure.element && worst != nullptr) failure.element = worst->element;
  return failure;
}

CaseResult case_result(const Case& each, const Properties& device, std::uint32_t seed,
                       const CaseRuns& runs) {
  CaseResult result{.id = each.info.id,
                    .impact = each.info.impact,
                    .clause = each.info.clause,
                    .revision = each.revision()};
  const auto run = runs.find(each.info.id);
  if (run == runs.end()) {
    result.reason = why_unsupported(each, device);
    result.result = result.reason.empty() ? Support::not_run : Support::unsupported;
    if (result.reason.empty()) result.reason = "it was left out";
    return result;
  }
  const Outcome& outcome = run->second.outcome;
  result.workarounds = run->second.workarounds;
  if (outcome.failure) record_failure(explained(*outcome.failure, each, device, seed), result);
  if (outcome.undecided && outcome.undecided->not_advertised) {
    result.result = Support::unsupported;
    result.reason = outcome.undecided->reason;
  } else if (run->second.was_held_back) {
    result.reason = fmt::format("it was not tried, since {} fails", each.prerequisite());
  } else if (outcome.undecided) {
    const Stop stop = result.stopped_by = outcome.undecided->stop;
    const bool never_started = stop == Stop::not_run || stop == Stop::card_fault ||
                               stop == Stop::interrupt || stop == Stop::memory_budget;
    result.result = never_started ? Support::not_run : Support::inconclusive;
    result.reason = outcome.undecided->reason;
  } else if (outcome.stopped_card) {
    result.result = Support::inconclusive;
    result.stopped_by = Stop::card_fault;
    result.reason =
        describe(*outcome.failure) + ", once; the card was stopped, so it was not repeated";
  } else if (outcome.failure) {
    result.result = is_optional(each, device) ? Support::rejected : Support::broken;
    result.reason = outcome.failure->kind == FailureKind::wrong_data ? result.failure->detail
                                                                     : describe(*outcome.failure);
  } else {
    result.result = Support::works;
  }
  return result;
}

// A case that was asked for and got no answer leaves its probe open.
bool is_open(const CaseResult& each) {
  if (each.result != Support::not_run) return each.result == Support::inconclusive;
  return is_cut_off(each);
}

std::string title_of(const CaseResult& result) {
  const Case* each = find_case(result.id);
  return each != nullptr ? each->info.title : result.id;
}

// "a, b: the first reason; c: the second".
std::string reasons_of_broken(const std::vector<CaseResult>& cases) {
  std::vector<std::pair<std::string, std::vector<std::string>>> by_reason;
  for (const CaseResult& each : cases) {
    if (each.result != Support::broken) continue;
    auto group = std::find_if(by_reason.begin(), by_reason.end(),
                              [&](const auto& one) { return one.first == each.reason; });
    if (group == by_reason.end()) group = by_reason.insert(group, {each.reason, {}});
    group->second.push_back(title_of(each));
  }
  std::vector<std::string> clauses;
  clauses.reserve(by_reason.size());
  for (const auto& [reason, titles] : by_reason)
    clauses.push_back(some_of(titles, kMostTitlesListed) + ": " + reason);
  if (clauses.size() <= kMostReasonsListed + 1) return join(clauses, "; ");
  std::vector<std::string> others;
  for (std::size_t i = kMostReasonsListed; i < by_reason.size(); ++i)
    others.insert(others.end(), by_reason[i].second.begin(), by_reason[i].second.end());
  clauses.resize(kMostReasonsListed);
  return fmt::format("{}; also {}", join(clauses, "; "), some_of(others, kMostTitlesListed));
}

std::string list_of_checked(const std::vector<CaseResult>& cases) {
  std::vector<std::string> titles;
  std::size_t left_out = 0;
  for (const CaseResult& each : cases) {
    if (each.result == Support::works) titles.push_back(title_of(each));
    if (each.result == Support::not_run) ++left_out;
  }
  return fmt::format("checked: {}{}",
                     titles.size() > kMostTitlesListed ? fmt::format("{} cases", titles.size())
                                                       : join(titles, "; "),
                     left_out > 0 ? fmt::format(" ({} not run)", left_out) : "");
}

}  // namespace

bool fails_smoke(const Device& device) {
  const FeatureResult* smoke = device.feature(kSmokeProbe);
  return smoke != nullptr && smoke->result == Support::broken;
}

bool is_cut_off(const CaseResult& each) {
  if (each.result != Support::not_run || each.stopped_by == Stop::none) return false;
  const Case* known = find_case(each.id);
  const bool is_large =
      each.impact == Impact::cosmetic || (known != nullptr && known->setting("memory") != nullptr);
  return each.stopped_by != Stop::memory_budget || !is_large;
}

void record_failure(const Failure& failure, CaseResult& result) {
  result.failure = failure;
  const std::string call = failure.call.empty() ? "the driver" : failure.call;
  const Mismatch first = failure.mismatches.empty() ? Mismatch() : failure.mismatches.front();
  if (failure.kind == FailureKind::wrong_data && !first.expected.empty()) {
    result.expected = first.expected;
    result.seen = first.seen;
  } else if (failure.code) {
    result.expected = "CL_SUCCESS from " + call;
    result.seen = error_text(*failure.code);
  } else {
    result.expected = failure.died() ? call + " to return" : "the right result";
    result.seen = describe(failure);
  }
}

void sum_up_cases(FeatureResult& feature) {
  const std::vector<CaseResult>& cases = feature.cases;
  const auto first_with = [&](Support one) { return find_in(cases, one, &CaseResult::result); };
  const CaseResult* decisive = nullptr;
  feature.stopped_by = Stop::none;
  if (decisive = first_with(Support::broken); decisive != nullptr) {
    feature.reason = reasons_of_broken(cases);
  } else if (const CaseResult* open = find_where(cases, is_open)) {
    const CaseResult* failed =
        find_where(cases, [](const CaseResult& each) { return is_open(each) && each.failure; });
    decisive = failed != nullptr ? failed : open;
    feature.reason = decisive->reason;
    feature.stopped_by = decisive->stopped_by;
  } else if (decisive = first_with(Support::rejected); decisive != nullptr) {
    const bool unbuilt = decisive->failure && decisive->failure->call == "clBuildProgram" &&
                         !decisive->failure->died();
    feature.reason = unbuilt ? "a kernel that uses it does not build"
                             : "a kernel that uses it fails: " + decisive->reason;
  } else if (decisive = first_with(Support::ignored); decisive != nullptr) {
    feature.reason = decisive->reason;
  } else if (decisive = first_with(Support::works); decisive != nullptr) {
    feature.reason = list_of_checked(cases);
  } else if (decisive = first_with(Support::not_run); decisive != nullptr) {
    feature.reason = decisive->reason;
    feature.stopped_by = decisive->stopped_by;
  } else {
    feature.reason = "the device does not advertise it";
  }
  feature.result = decisive == nullptr                    ? Support::unsupported
                   : decisive->result == Support::not_run ? Support::inconclusive
                                                          : decisive->result;
  feature.failure = decisive != nullptr ? decisive->failure : std::nullopt;
  feature.failed_case = feature.failure ? title_of(*decisive) : "";
}

FeatureResult feature_result(const FeatureProbe& probe, const Properties& device,
                             const RunOptions& options, const CaseRuns& runs) {
  FeatureResult result{.probe = std::string(probe.info.id),
                       .seed = options.seed,
                       .probe_revision = probe.revision()};
  bool is_asked_of_device = false;
  for (const Case& each : probe.cases) {
    const auto run = runs.find(each.info.id);
    if (each.is_deep && !options.deep && run == runs.end()) continue;
    result.cases.push_back(case_result(each, device, options.seed, runs));
    if (run == runs.end()) continue;
    is_asked_of_device = true;
    result.seconds += run->second.seconds;
    if (result.cases.back().stopped_by == Stop::memory_budget)
      result.details[each.info.title] = "not tried: over the memory budget";
  }
  sum_up_cases(result);
  if (probe.info.id == kExtensionsProbe) count_extensions(device, runs, result);
  if (!is_asked_of_device) {
    if (result.result != Support::unsupported)
      result.reason = "the device advertises none of the cases that were chosen";
    result.result = Support::unsupported;
  } else if (result.result != Support::broken && result.result != Support::inconclusive) {
    conclude(probe, device, runs, result);
  }
  return result;
}

}  // namespace clprobe
