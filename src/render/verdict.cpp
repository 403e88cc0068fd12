#include "render/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cases/computed.h"
#include "cases/registry.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "render/overview.h"
#include "rules/wrong_kernels.h"

namespace clprobe {
namespace {

// Of limits or of cases. What the device or its compiler does not offer is not counted.
struct Tally {
  std::uint64_t held = 0;
  std::uint64_t partial = 0;
  std::uint64_t failed = 0;
  std::uint64_t undecided = 0;
  std::uint64_t not_run = 0;
  std::vector<std::string> open;  // the probes whose lack of a result leaves ordinary use open

  std::string sentence(std::string_view unit) const {
    const std::uint64_t tried = held + partial + failed + undecided;
    if (tried == 0) return not_run == 0 ? "" : fmt::format("Not run: {}.", quantity(not_run, unit));
    std::string text = fmt::format("{} of {} held", grouped(held), quantity(tried, unit));
    if (partial > 0) text += fmt::format(", and {} more as far as tried", partial);
    if (undecided > 0) text += fmt::format("; {} undecided", undecided);
    if (not_run > 0) text += fmt::format("; {} more not run", not_run);
    return text + ".";
  }
};

Tally tally_limits(const Device& device) {
  Tally tally;
  for (const LimitResult& limit : device.limits) {
    const Verdict verdict = limit.verdict;
    if (verdict == Verdict::unsupported || verdict == Verdict::measured) continue;
    if (verdict == Verdict::below || verdict == Verdict::broken) {
      ++tally.failed;
    } else if (verdict == Verdict::partial && limit.works) {
      ++tally.partial;
    } else if (verdict != Verdict::inconclusive && limit.works && limit.works >= limit.reported) {
      ++tally.held;
    } else {
      ++tally.undecided;
      tally.open.push_back(limit.probe);
    }
  }
  return tally;
}

Tally tally_cases(const Device& device) {
  Tally tally;
  for (const FeatureResult& feature : device.features) {
    bool is_open = false;
    for (const CaseResult& one : shown_cases(feature)) {
      if (one.result == Support::works) ++tally.held;
      if (one.result == Support::not_run) ++tally.not_run;
      if (one.result == Support::broken) ++tally.failed;
      if (one.result != Support::inconclusive) continue;
      ++tally.undecided;
      is_open = is_open || one.impact == Impact::common;
    }
    if (is_open) tally.open.push_back(feature.probe);
  }
  return tally;
}

std::string failure_summary(const Tally& limits, const Tally& cases) {
  std::vector<std::string> parts;
  if (limits.failed > 0) parts.push_back(quantity(limits.failed, "limits"));
  if (cases.failed > 0) parts.push_back(quantity(cases.failed, "cases"));
  return parts.empty() ? "no limit or case failed" : join(parts, ", ") + " did not hold";
}

struct Grounds {
  std::vector<std::string> kernels;  // the broken cases that fail as ordinary kernels do
  std::vector<std::string> faults;   // what else failed, and the rules that are broken
  std::vector<std::string> doubts;   // warnings that no trial bears out
  std::vector<Severity> severities;
};

// A deep probe tries many things, so its name says little.
std::string what_failed(const Finding& finding) {
  const FeatureProbe* probe = find_feature_probe(finding.subject);
  const Case* example = finding.cases.empty() ? nullptr : find_case(finding.cases.front());
  const bool has_topic = example != nullptr && !example->info.topic.empty();
  return probe != nullptr && probe->info.deep && has_topic ? example->info.topic : finding.subject;
}

bool is_about_ordinary_kernels(const Finding& finding) {
  return std::ranges::any_of(
      finding.cases, [](const std::string& id) { return is_of_ordinary_kernels(probe_of(id)); });
}

Grounds grounds_against(const Device& device) {
  std::set<std::string_view> probes;
  for (const LimitResult& limit : device.limits) probes.insert(limit.probe);
  for (const FeatureResult& feature : device.features) probes.insert(feature.probe);
  Grounds grounds;
  std::set<std::string> named;
  std::vector<Finding> findings = device.findings;
  std::ranges::stable_sort(findings, is_worse);
  for (const Finding& finding : findings) {
    if (!is_grave(finding)) continue;
    grounds.severities.push_back(finding.severity);
    if (is_about_ordinary_kernels(finding)) {
      append(grounds.kernels, finding.cases);
      continue;
    }
    const bool was_tried = probes.contains(finding.subject);
    const std::string name = was_tried ? what_failed(finding) : finding.id;
    if (!named.insert(name).second) continue;
    (was_tried || finding.severity == Severity::error ? grounds.faults : grounds.doubts)
        .push_back(name);
  }
  return grounds;
}

std::string what_can_go_wrong(const Device& device, const Grounds& grounds) {
  std::vector<CaseResult> kernels;
  for (const FeatureResult& feature : device.features) {
    for (const CaseResult& one : feature.cases) {
      if (is_of_ordinary_kernels(feature.probe) || contains(grounds.kernels, one.id))
        kernels.push_back(one);
    }
  }
  std::vector<std::string> sentences{wrong_kernels_sentence(kernels), cure_sentence(kernels)};
  std::erase(sentences, "");
  if (!grounds.faults.empty() || sentences.empty()) {
    const std::vector<std::string>& faults =
        grounds.faults.empty() ? grounds.kernels : grounds.faults;
    sentences.push_back(fmt::format("Ordinary programs can {}meet faults in {}.",
                                    sentences.empty() ? "" : "also ", some_of(faults, 3)));
  }
  return join(sentences, " ");
}

DeviceVerdict judged(const Report& report, const Device& device, const Tally& limits,
                     const Tally& cases) {
  const Grounds grounds = grounds_against(device);
  const FeatureResult* smoke = device.feature(kSmokeProbe);
  if (smoke != nullptr && smoke->result == Support::broken) {
    return {doc::Tone::error, "unusable",
            "No program can use this device: the plainest kernel fails."};
  }
  if (!grounds.faults.empty() || !grounds.kernels.empty())
    return {doc::Tone::error, "faults", what_can_go_wrong(device, grounds)};
  if (!grounds.doubts.empty()) {
    return {
        doc::Tone::warning, "in doubt",
        fmt::format("In doubt for ordinary programs, because of {}.", some_of(grounds.doubts, 4))};
  }
  std::vector<std::string> open = cases.open;
  open.insert(open.end(), limits.open.begin(), limits.open.end());
  if (!open.empty()) {
    return {doc::Tone::warning, "no verdict",
            fmt::format("No verdict: {} could not be decided.", some_of(open, 4))};
  }
  if (!report.complete || !report.options.probes.empty() || !report.options.skip.empty() ||
      smoke == nullptr || device.limits.empty()) {
    return {doc::Tone::note, "no verdict",
            "Only part of the audit was run. It found no fault that ordinary programs meet."};
  }
  return {doc::Tone::good, "no fault", "No fault was found that ordinary programs meet."};
}

}  // namespace

DeviceVerdict verdict_on(const Report& report, const Device& device) {
  if (!is_probed(device)) {
    const std::string counts = severity_counts(grounds_against(device).severities);
    return {.tone = counts.empty() ? doc::Tone::plain : doc::Tone::warning,
            .word = "not probed",
            .sentence = "Not probed: its figures are only what the driver claims.",
            .summary = counts.empty() ? "nothing grave" : counts};
  }
  const Tally limits = tally_limits(device);
  const Tally cases = tally_cases(device);
  DeviceVerdict verdict = judged(report, device, limits, cases);
  verdict.tally = trim(limits.sentence("limits") + " " + cases.sentence("cases"));
  verdict.summary = failure_summary(limits, cases);
  return verdict;
}

}  // namespace clprobe
