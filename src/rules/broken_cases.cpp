#include "rules/broken_cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <tuple>
#include <utility>

#include "cases/computed.h"
#include "cases/registry.h"
#include "cases/sections.h"
#include "catalog/findings.h"
#include "model/lists.h"
#include "model/text.h"
#include "rules/fault_words.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

// The broken cases of one finding.
struct CaseGroup {
  std::string key;
  std::string cause;
  const FeatureResult* feature;  // of the first
  std::vector<BrokenCase> cases;
};

// Such a probe has one finding, whatever fails in it.
bool is_judged_whole(const FeatureResult& feature) {
  const FeatureProbe* probe = find_feature_probe(feature.probe);
  return probe == nullptr || probe->info.from_user || !probe->info.note.empty() ||
         feature.probe == kSmokeProbe;
}

// "kernels-barriers-wrong-data".
std::string cause_of_topic(const BrokenCase& broken) {
  const Ruling* ruling = broken.weight.ruling;
  if (ruling != nullptr && !ruling->cause.empty()) return std::string(ruling->cause);
  const Case& known = *broken.known;
  // An operator has no letters of its own.
  const bool is_operator = known.builtin && known.info.topic == known.expression;
  std::string words = is_operator ? split(known.info.title, "-").front() : known.info.topic;
  std::ranges::replace_if(
      words, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; }, ' ');
  std::vector<std::string> telling = split(words);
  std::erase_if(telling, [](const std::string& word) {
    return is_among(word, "a an and at by for in its like of on other that the to when with");
  });
  const bool is_wrong_answer = broken.weight.harm == Harm::other;
  return fmt::format("{}-{}{}", join(telling, "-"),
                     is_wrong_answer ? "wrong-answer" : name_of(broken.weight.harm),
                     broken.weight.severity < Severity::error ? "-minor" : "");
}

// A kernel makes few calls, so the same refusal is telling too, unless it is a failed build.
std::string symptom_of_case(const BrokenCase& broken) {
  const Failure& failure = *broken.result->failure;
  const bool is_telling = failure.kind == FailureKind::error && broken.known->function.empty() &&
                          failure.call != "clBuildProgram";
  return is_telling ? describe(failure) : symptom_of_death(failure);
}

std::vector<CaseGroup> groups_of(const Device& device, CausesBySymptom& causes) {
  std::vector<CaseGroup> groups;
  const auto group_for = [&](const std::string& key, const std::string& cause,
                             const FeatureResult& feature) -> CaseGroup& {
    CaseGroup* found = find_in(groups, key, &CaseGroup::key);
    return found != nullptr ? *found : groups.emplace_back(CaseGroup{key, cause, &feature});
  };
  for (const FeatureResult& feature : device.features) {
    if (feature.result != Support::broken) continue;
    if (!contains(feature.cases, Support::broken, &CaseResult::result))
      group_for(feature.probe, feature.probe, feature);
    for (const CaseResult& each : feature.cases) {
      if (each.result != Support::broken) continue;
      BrokenCase broken = weighed(each, device.properties);
      if (is_judged_whole(feature) || broken.known == nullptr) {
        group_for(feature.probe, feature.probe, feature).cases.push_back(broken);
        continue;
      }
      const std::string own = cause_of_topic(broken);
      const std::string cause = causes.cause_of(symptom_of_case(broken), own);
      // An ordinary kernel that fails as a feature does has only used that feature.
      group_for(is_of_ordinary_kernels(feature.probe) ? cause : own, cause, feature)
          .cases.push_back(broken);
    }
  }
  return groups;
}

Finding finding_of_whole(const FeatureResult& feature) {
  const FeatureProbe* probe = find_feature_probe(feature.probe);
  if (probe != nullptr && !probe->info.note.empty()) {
    return make_finding(probe->info.note, feature.probe, Severity::note,
                        fmt::format("For {}.", feature.reason));
  }
  if (feature.probe == kSmokeProbe) {
    return make_finding(
        "feature-broken", feature.probe, Severity::error,
        fmt::format(
            "No program can use this device. The plainest kernel fails, so no other probe was run: "
            "{}.",
            feature.reason),
        "Check the driver's installation and the system's log, and whether another program holds "
        "all of the device's memory.");
  }
  const bool is_unbuilt = probe != nullptr && probe->info.from_user && feature.failure &&
                          feature.failure->call == "clBuildProgram";
  return make_finding("feature-broken", feature.probe, Severity::error,
                      fmt::format("{} is broken: {}.", feature.probe, feature.reason),
                      is_unbuilt ? "Read the build log with --full. If every device refuses the "
                                   "program, the mistake is probably in your file."
                                 : "");
}

Finding finding_of(CaseGroup group, const Device& device) {
  std::vector<BrokenCase>& cases = group.cases;
  std::ranges::stable_sort(cases, std::greater(), [](const BrokenCase& broken) {
    return std::tie(broken.weight.severity, broken.weight.impact);
  });
  const bool is_whole = group.key == group.feature->probe;
  Finding finding = is_whole ? finding_of_whole(*group.feature)
                             : make_finding("feature-broken", probe_of(cases.front().result->id),
                                            Severity::error, fault_message(cases, device));
  finding.cause = group.cause;
  if (cases.empty()) return finding;

  const BrokenCase& first = cases.front();
  const bool is_note = finding.severity == Severity::note;
  if (!is_note) {
    finding.severity = first.weight.severity;
    finding.harm = first.weight.harm;
    finding.title = fault_title(cases);
  }
  finding.impact = is_note ? first.result->impact : first.weight.impact;
  finding.clause = first.known != nullptr ? first.known->info.clause : first.result->clause;
  finding.cases = transformed(cases, [](const BrokenCase& broken) { return broken.result->id; });
  if (first.result->failure) finding.output = drivers_words(*first.result->failure);
  const std::string advice = fault_advice(cases);
  if (!advice.empty())
    finding.advice = is_whole && !is_note ? advice + " " + finding.advice : advice;
  return finding;
}

}  // namespace

BrokenCase weighed(const CaseResult& result, const Properties& device) {
  const Case* known = find_case(result.id);
  if (known != nullptr && !known->from_user && result.failure)
    return {&result, known, weight_of(*known, *result.failure, device)};
  const bool is_cosmetic = result.impact == Impact::cosmetic;
  return {&result,
          nullptr,
          {is_cosmetic ? Severity::warning : Severity::error, result.impact,
           result.failure ? harm_of(*result.failure) : Harm::other}};
}

void weigh_broken_cases(Device& device) {
  for (FeatureResult& feature : device.features) {
    if (is_judged_whole(feature)) continue;
    for (CaseResult& each : feature.cases) {
      if (each.result == Support::broken)
        each.impact = weighed(each, device.properties).weight.impact;
    }
  }
}

std::string CausesBySymptom::cause_of(const std::string& symptom, const std::string& own) {
  return symptom.empty() ? own : causes_.try_emplace(symptom, own).first->second;
}

std::string symptom_of_death(const Failure& failure) {
  return failure.died() && !trim(failure.log).empty() ? describe(failure) + failure.log : "";
}

std::vector<Finding> judge_broken_cases(const Device& device, CausesBySymptom& causes) {
  std::vector<CaseGroup> groups = groups_of(device, causes);
  // The default audit has the cases that matter most, and of those the large ones lose most data.
  std::ranges::stable_sort(groups, std::greater(), [](const CaseGroup& group) {
    const Case* first = group.cases.empty() ? nullptr : group.cases.front().known;
    const bool is_deep =
        first != nullptr && (first->is_deep || find_feature_probe(group.feature->probe)->info.deep);
    return std::pair(!is_deep, first != nullptr && first->setting("memory") != nullptr);
  });
  return transformed(groups, [&](const CaseGroup& group) { return finding_of(group, device); });
}

}  // namespace clprobe
