// The probes whose result is more than the sum of their cases.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cases/case_trial.h"
#include "cases/conditions.h"
#include "cases/registry.h"
#include "cases/results.h"
#include "model/text.h"

namespace clprobe {
namespace {

const Outcome* outcome_of(const CaseRuns& runs, std::string_view probe, std::string_view name) {
  const auto run = runs.find(fmt::format("{}/{}", probe, name));
  return run == runs.end() ? nullptr : &run->second.outcome;
}

// Sums up the probe as if the case `name` were not there: its failure is only a detail.
void sum_up_without(std::string_view name, FeatureResult& result) {
  const std::vector<CaseResult> all = result.cases;
  std::erase_if(result.cases, [&](const CaseResult& each) {
    return each.id.find(fmt::format("/{}", name)) != std::string::npos;
  });
  sum_up_cases(result);
  result.cases = all;
}

// Logs also quote source lines, which name the attribute without complaining of it.
bool warns_of(const Outcome& outcome, std::string_view name) {
  return std::ranges::any_of(split(outcome.build_log, "\n"), [&](const std::string& line) {
    return line.find(name) != std::string::npos && contains_ignoring_case(line, "warning");
  });
}

// How a build went, apart from what the same compiler does with no attribute at all: some mention
// `noinline` in every log.
struct Reception {
  bool stops_werror = false;
  bool warned = false;

  bool complains() const { return stops_werror || warned; }
};

Reception reception(std::string_view name, const Outcome& plain, const Outcome& strict,
                    const Outcome& bare) {
  return {bare.passed() && !strict.passed(),
          (warns_of(plain, name) || warns_of(strict, name)) && !warns_of(bare, name)};
}

// Whether a kernel that ran showed what the attribute is for.
struct Effect {
  bool seen = false;
  std::string evidence;  // a clause
};

// Empty for a hint, which has no effect that can be checked.
std::optional<Effect> effect_of(std::string_view attribute, const Case& each,
                                const Properties& device, const Outcome& outcome) {
  const KernelFacts facts = outcome.kernels.empty() ? KernelFacts() : outcome.kernels.front();
  const auto reported = [](bool seen, std::string_view what) {
    return Effect{seen,
                  fmt::format("the kernel {} that {}", seen ? "reports" : "does not report", what)};
  };
  if (attribute == "reqd_work_group_size")
    return reported(facts.required_group == std::vector<std::uint64_t>{4, 1, 1}, "group");
  if (attribute == "amdgpu_flat_work_group_size")
    return reported(facts.work_group_size == 192, "limit");
  // The case has checked the values read, which only that layout gives.
  if (attribute == "aligned" || attribute == "packed")
    return Effect{true, "a struct has the layout asked for"};
  if (attribute != "intel_reqd_sub_group_size") return std::nullopt;
  const std::uint32_t size = outcome.observed.at(0);
  if (std::to_string(size) ==
      filled_in({.text = fmt::format("{{{}_sub_group}}", each.kernel)}, device))
    return Effect{true, "sub-groups have the sizes asked for"};
  return Effect{false, size == 0 ? "the device has no sub-groups"
                                 : "sub-groups do not have the sizes asked for"};
}

// Silence counts only from a compiler that does complain of an attribute that it cannot know.
void weigh_hint(const Reception& own, bool silence_counts, CaseResult& result) {
  result.result = own.complains() || !silence_counts ? Support::ignored : Support::works;
  result.reason = own.warned         ? "ignored with a warning"
                  : own.stops_werror ? "ignored"
                  : silence_counts   ? "accepted; its effect is not checked"
                                     : "accepted, but no differently from a made-up attribute";
}

void conclude_attribute(const FeatureProbe& probe, const Properties& device, const CaseRuns& runs,
                        FeatureResult& result) {
  const Outcome* plain = nullptr;
  for (const Case& each : probe.cases) {
    const auto run = runs.find(each.info.id);
    if (plain == nullptr && run != runs.end() && !each.info.id.ends_with("/werror"))
      plain = &run->second.outcome;
  }
  if (plain == nullptr) return;
  const Outcome& bare = *outcome_of(runs, kAttributeControls, "none");
  const Outcome& made_up = *outcome_of(runs, kAttributeControls, "made-up");
  const auto leave_open = [&](const std::string& reason, Stop stop) {
    for (CaseResult& each : result.cases) {
      if (runs.contains(each.id))
        each = {each.id, Support::inconclusive, each.impact, each.clause, each.revision, reason,
                stop};
    }
    sum_up_cases(result);
  };
  for (const Outcome* control : {&bare, &made_up}) {
    if (control->undecided) return leave_open(control->undecided->reason, control->undecided->stop);
  }
  if (!plain->passed() && !bare.passed())
    return leave_open("a kernel fails without the attribute too: " + describe(*bare.failure),
                      Stop::none);

  const Outcome* strict = outcome_of(runs, probe.info.id, "werror");
  const Reception own =
      reception(probe.attribute, *plain, strict != nullptr ? *strict : *plain, bare);
  if (strict != nullptr)
    result.details["werror"] = strict->passed() ? "builds" : own.stops_werror ? "fails" : "unknown";
  const bool standard = !is_optional(probe.cases.front(), device);
  const Reception control = reception("clprobe_made_up", made_up, made_up, bare);
  if (!standard)
    result.details["made_up_attribute"] = control.stops_werror ? "fails"
                                          : control.warned     ? "warns"
                                                               : "silent";

  std::string praise;
  for (std::size_t i = 0; i < probe.cases.size(); ++i) {
    CaseResult& each = result.cases[i];
    if (each.result != Support::works || each.id.ends_with("/werror")) continue;
    const std::optional<Effect> effect =
        effect_of(probe.attribute, probe.cases[i], device, runs.find(each.id)->second.outcome);
    if (effect) {
      each.result = effect->seen ? Support::works : Support::ignored;
      each.reason = (effect->seen ? "takes effect: " : "accepted, but ") + effect->evidence;
    } else {
      weigh_hint(own, standard || control.complains(), each);
    }
    if (result.details["effect"] != "absent")
      result.details["effect"] = !effect ? "not-checked" : effect->seen ? "seen" : "absent";
    praise = each.reason;
  }
  sum_up_without("werror", result);
  if (result.result == Support::works) result.reason = praise;
  if (own.stops_werror && result.result != Support::rejected)
    result.reason += "; an error under -Werror";
}

void conclude_languages(const CaseRuns& runs, FeatureResult& result) {
  for (CaseResult& each : result.cases) {
    if (each.result != Support::works) continue;
    const std::string name = each.id.substr(each.id.find('/') + 1);
    const Version asked = parse_version(name.substr(2)).value();
    const std::uint32_t macro = runs.find(each.id)->second.outcome.observed.at(0);
    // OpenCL C 1.1 has no such macro.
    if (asked >= Version{1, 2} && macro != asked.major_number * 100 + asked.minor_number * 10) {
      each.result = Support::ignored;
      each.reason = fmt::format("accepted, but __OPENCL_C_VERSION__ is {} under {}", macro, name);
    }
    result.details[name] = name_of(each.result);
  }
  sum_up_cases(result);
}

void conclude_inline(const CaseRuns& runs, FeatureResult& result) {
  const Outcome* ran = outcome_of(runs, "inline", "unoptimised");
  const Outcome* unoptimised =
      ran != nullptr ? ran : outcome_of(runs, "inline", "unoptimised-build");
  if (unoptimised == nullptr) return;
  result.details["unoptimised"] = !unoptimised->passed() ? "fails"
                                  : ran != nullptr       ? "works"
                                                         : "builds";
  if (outcome_of(runs, "inline", "optimised") == nullptr) return;
  sum_up_without("unoptimised", result);
  if (result.result != Support::works) return;
  result.reason = !unoptimised->passed()
                      ? "works, but not with -cl-opt-disable; write static inline"
                  : ran != nullptr ? "works, with -cl-opt-disable too"
                                   : "works, and builds with -cl-opt-disable";
}

void note_preferred_multiple(const CaseRuns& runs, FeatureResult& result) {
  for (const KernelFacts& kernel : outcome_of(runs, kSmokeProbe, "copy")->kernels) {
    if (kernel.preferred_multiple)
      result.details["preferred_multiple"] = std::to_string(*kernel.preferred_multiple);
  }
}

}  // namespace

void count_extensions(const Properties& device, const CaseRuns& runs, FeatureResult& result) {
  std::set<std::string> tried;
  std::set<std::string> with_macro;
  for (const auto& [id, run] : runs) {
    const Case* each = find_case(id);
    if (each == nullptr || run.was_held_back || run.outcome.undecided) continue;
    for (const HeaderLine& need : each->needs) {
      for (const std::string& word : split(need.text))
        (probe_of(id) == kExtensionsProbe ? with_macro : tried).insert(word);
    }
  }
  const std::vector<std::string> listed = extensions(device);
  std::map<std::string, std::vector<std::string>> by_key;
  for (const std::string& name : std::set(listed.begin(), listed.end()))
    by_key[tried.contains(name)        ? "tried"
           : with_macro.contains(name) ? "macro_only"
                                       : "untried"]
        .push_back(name);
  for (const char* key : {"tried", "macro_only", "untried"})
    result.details[key] = join(by_key[key], " ");
}

void conclude(const FeatureProbe& probe, const Properties& device, const CaseRuns& runs,
              FeatureResult& result) {
  if (!probe.attribute.empty()) conclude_attribute(probe, device, runs, result);
  if (probe.info.id == "cl-std") conclude_languages(runs, result);
  if (probe.info.id == "inline") conclude_inline(runs, result);
  if (probe.info.id == kSmokeProbe) note_preferred_multiple(runs, result);
}

}  // namespace clprobe
