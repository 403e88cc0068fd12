// What the results of probes amount to.

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "cases/registry.h"
#include "catalog/findings.h"
#include "drivers/shortage.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/units.h"
#include "rules/broken_cases.h"
#include "rules/fault_words.h"
#include "rules/rules.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kHugeConstantBuffer = 256 * kMiB;

std::string amount(const LimitResult& limit, const std::optional<std::uint64_t>& size) {
  return quantity(size.value_or(0), limit.unit);
}

// "At 48 KiB, clFinish returned ...".
std::string failure_sentence(const LimitResult& limit) {
  std::string text =
      fmt::format("At {}, {}.", amount(limit, limit.failure->size), describe(*limit.failure));
  const std::optional<Failure>& worst = limit.worst_failure;
  if (worst) text += fmt::format(" At {}, {}.", amount(limit, worst->size), describe(*worst));
  const auto works = std::ranges::find_if(limit.above_failure,
                                          [](const SizeResult& each) { return !each.failure; });
  if (works != limit.above_failure.end())
    text += fmt::format(" A larger size works again, at {}.", amount(limit, works->size));
  return text;
}

// A resource code means that memory was taken only where a trial asks for much of it. Elsewhere it
// is what a launch returns for an exceeded limit.
bool lacked_memory(const LimitResult& limit) {
  const Failure& failure = *limit.failure;
  if (failure.kind != FailureKind::error) return false;
  if (limit.probe == "allocation" && failure.code == CL_OUT_OF_RESOURCES) return true;
  const bool takes_memory = limit.probe == "allocation" || limit.probe == "total-memory" ||
                            limit.probe == "constant-buffer" || limit.probe.starts_with("image");
  const std::uint64_t bytes_each = limit.unit == "bytes" ? 1 : kWordBytes;
  return takes_memory && is_memory_refusal(failure, failure.size.value_or(0) * bytes_each);
}

Finding shortfall(const LimitResult& limit) {
  const Failure& failure = *limit.failure;
  const std::uint64_t reported = limit.reported.value_or(0);
  const std::uint64_t promised = limit.promised.value_or(reported);
  const std::string seen = fmt::format("{} works up to {} of the {} reported{}.", limit.probe,
                                       amount(limit, limit.works), amount(limit, reported),
                                       limit.exact ? "" : " (the exact boundary was not found)");
  // A fault that stopped the card came only once, and has a finding of its own.
  const bool has_worse = limit.worst_failure && limit.stopped_by != Stop::card_fault;
  const bool refused = failure.kind == FailureKind::error && !has_worse;

  if (failure.size > promised) {
    const std::string promise =
        promised == 0 ? "The specification promises no size here."
                      : fmt::format("The specification promises {}.", amount(limit, promised));
    return make_finding("limit-not-promised", limit.probe,
                        refused ? Severity::note : Severity::warning,
                        fmt::format("{} {} {}", seen, promise, failure_sentence(limit)));
  }
  const std::string message = seen + " " + failure_sentence(limit);
  if (has_worse && limit.worst_failure->size > promised && failure.kind == FailureKind::error)
    return make_finding("limit-refused", limit.probe, Severity::warning, message);
  if (refused && lacked_memory(limit)) {
    const bool under_floor = failure.size <= reported / 8;
    return make_finding("memory-unavailable", limit.probe,
                        under_floor ? Severity::warning : Severity::note, message);
  }
  return refused ? make_finding("limit-refused", limit.probe, Severity::warning, message)
                 : make_finding("limit-fails", limit.probe, Severity::error, message);
}

// The code that the specification requires for an object past the probe's limit, if any.
std::optional<std::int32_t> required_refusal(const LimitResult& limit) {
  if (limit.probe.starts_with("image") && limit.failure->call.starts_with("clCreateImage")) {
    return CL_INVALID_IMAGE_SIZE;
  }
  return std::nullopt;
}

void judge_beyond(const LimitResult& limit, std::vector<Finding>& findings) {
  if (limit.verdict == Verdict::above) {
    findings.push_back(
        make_finding("limit-conservative", limit.probe, Severity::note,
                     fmt::format("{} works up to {}{}, past the {} reported.", limit.probe,
                                 limit.exact ? "" : "at least ", amount(limit, limit.works),
                                 amount(limit, limit.reported))));
  }
  if (!limit.failure) return;
  if (limit.failure->kind != FailureKind::error) {
    findings.push_back(make_finding(
        "limit-unguarded", limit.probe, Severity::note,
        fmt::format("No error marks the end of {}. {}", limit.probe, failure_sentence(limit))));
  } else if (const auto required = required_refusal(limit);
             required && limit.failure->code != required && !lacked_memory(limit)) {
    findings.push_back(make_finding("wrong-error-code", limit.probe, Severity::note,
                                    fmt::format("{} The specification names {}.",
                                                failure_sentence(limit), error_text(*required))));
  }
}

// What stops every probe of a device is said once, and not for each.
bool told_elsewhere(Stop stop) {
  return stop == Stop::card_fault || stop == Stop::interrupt || stop == Stop::not_run ||
         stop == Stop::unstable;
}

Finding undecided_probe(const std::string& probe, const std::string& reason) {
  return make_finding("probe-inconclusive", probe, Severity::note,
                      fmt::format("{} could not be decided: {}.", probe, reason));
}

// Adds what the failure says to the finding that it gave.
void describe_limit_fault(const LimitResult& limit, CausesBySymptom& causes, Finding& finding) {
  const Failure& worst = limit.worst_failure ? *limit.worst_failure : *limit.failure;
  finding.output = drivers_words(worst);
  if (limit.verdict != Verdict::below && limit.verdict != Verdict::broken) return;
  const bool is_dead = limit.verdict == Verdict::broken;
  finding.title = limit_title(limit, worst);
  finding.harm = harm_of(worst);
  const bool is_refused_at_once = is_dead && worst.kind == FailureKind::error;
  finding.cause =
      causes.cause_of(is_refused_at_once ? describe(worst) : symptom_of_death(worst), limit.probe);
  if (is_dead)
    finding.advice =
        fmt::format("Treat {} as 0 on this device.", limit.query.value_or(limit.probe));
  if (is_dead || !limit.works) return;
  if (finding.id != "memory-unavailable")
    finding.advice = fmt::format("Use at most {} for {}.", amount(limit, limit.works), limit.probe);
  // Hardly a program asks for the last millionth.
  const std::uint64_t reported = limit.reported.value_or(0);
  if (*limit.works < reported && reported - *limit.works <= reported / kMiB)
    finding.impact = Impact::edge;
}

void judge_limit(const LimitResult& limit, CausesBySymptom& causes,
                 std::vector<Finding>& findings) {
  const std::size_t earlier = findings.size();
  switch (limit.verdict) {
    case Verdict::below:
      if (limit.failure) findings.push_back(shortfall(limit));
      break;
    case Verdict::broken:
      findings.push_back(make_finding(
          "limit-broken", limit.probe, Severity::error,
          fmt::format("{} is advertised, but fails at its smallest size. {}", limit.probe,
                      limit.failure ? failure_sentence(limit) : limit.reason)));
      break;
    case Verdict::verified:
    case Verdict::above:
    case Verdict::measured:
      judge_beyond(limit, findings);
      break;
    case Verdict::inconclusive:
      if (told_elsewhere(limit.stopped_by)) break;
      findings.push_back(undecided_probe(limit.probe, limit.reason));
      return;
    case Verdict::partial:
    case Verdict::unsupported:
      break;
  }
  if (findings.size() > earlier && limit.failure)
    describe_limit_fault(limit, causes, findings.back());
}

void judge_undecided_feature(const FeatureResult& feature, std::vector<Finding>& findings) {
  const auto has_case = [&](Support result) {
    return contains(feature.cases, result, &CaseResult::result);
  };
  const bool was_held_back = feature.stopped_by == Stop::none && has_case(Support::not_run) &&
                             !has_case(Support::inconclusive);
  if (feature.result == Support::inconclusive && !told_elsewhere(feature.stopped_by) &&
      !was_held_back) {
    findings.push_back(undecided_probe(feature.probe, feature.reason));
  }
}

// The reasons of the device's probes that were cut short by `stop`.
std::vector<std::string> reasons_for(const Device& device, Stop stop) {
  std::vector<std::string> reasons;
  const auto collect = [&](const auto& results) {
    for (const auto& result : results) {
      if (result.stopped_by == stop) reasons.push_back(result.reason);
    }
  };
  collect(device.limits);
  collect(device.features);
  return reasons;
}

// It could not be repeated, so it is held against the device and not against what was being tried.
void judge_card_fault(const Device& device, std::vector<Finding>& findings) {
  const auto add = [&](const std::string& probe, Severity severity, const std::string& during,
                       const Failure& fault) {
    findings.push_back(make_finding("device-fault", probe, severity,
                                    fmt::format("During {}, {}. The card was stopped, so it is not "
                                                "known whether that trial was the cause.",
                                                during, describe(fault))));
    findings.back().output = drivers_words(fault);
    findings.back().harm = Harm::crash;
    findings.back().title = fmt::format("the GPU faulted during {}", during);
  };
  for (const LimitResult& limit : device.limits) {
    const std::optional<Failure>& fault =
        limit.verdict == Verdict::inconclusive ? limit.failure : limit.worst_failure;
    if (limit.stopped_by != Stop::card_fault || !fault) continue;
    add(limit.probe,
        fault->size > limit.promised.value_or(kNoLimit) ? Severity::warning : Severity::error,
        fmt::format("{} at {}", limit.probe, amount(limit, fault->size)), *fault);
  }
  for (const FeatureResult& feature : device.features) {
    for (const CaseResult& each : feature.cases) {
      if (each.stopped_by != Stop::card_fault || !each.failure) continue;
      add(feature.probe, Severity::error, each.id, *each.failure);
      findings.back().impact = std::max(each.impact, Impact::edge);
    }
  }
}

void judge_unstable(const Device& device, std::vector<Finding>& findings) {
  std::size_t count = reasons_for(device, Stop::unstable).size();
  for (const FeatureResult& feature : device.features) {
    if (feature.stopped_by != Stop::unstable &&
        contains(feature.cases, Stop::unstable, &CaseResult::stopped_by))
      ++count;
  }
  if (count == 0) return;
  findings.push_back(make_finding(
      "device-unstable", "device", Severity::error,
      fmt::format(
          "The plainest kernel passes at times and fails at others, so {} could not be decided.",
          quantity(count, "probes"))));
}

void judge_stopped_card(const Device& device, std::vector<Finding>& findings) {
  const std::size_t count = reasons_for(device, Stop::card_fault).size();
  if (count == 0) return;
  findings.push_back(make_finding(
      "trials-stopped", "device", Severity::note,
      fmt::format(
          "Trials on this card were stopped after a fault, to protect it: {} left unfinished.",
          quantity(count, "probes"))));
}

void judge_untried(const Device& device, std::vector<Finding>& findings) {
  const std::vector<std::string> reasons = reasons_for(device, Stop::not_run);
  if (reasons.empty() || fails_smoke(device)) return;
  findings.push_back(make_finding("probe-inconclusive", "device", Severity::note,
                                  fmt::format("No probe was run: {}.", reasons.front())));
}

void judge_constant_buffer(const Device& device, std::vector<Finding>& findings) {
  const auto size = device.properties.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE");
  if (size < kHugeConstantBuffer) return;
  const auto allocation = device.properties.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  std::string message = fmt::format(
      "The constant buffer is reported as {}{}. That is legal{}, but says nothing of fast constant "
      "memory, and other devices stop at 64 KiB. ",
      scaled_bytes(*size), size == allocation ? ", a copy of the allocation limit" : "",
      allocation
          ? ""
          : " and no misreading (Intel's and AMD's GPU drivers give their allocation limit here)");
  const LimitResult* limit = device.limit("constant-buffer");
  const Verdict verdict = limit != nullptr ? limit->verdict : Verdict::inconclusive;
  const bool found_memory_taken = verdict == Verdict::below && limit->failure &&
                                  !limit->worst_failure && lacked_memory(*limit) &&
                                  limit->failure->size > *size / 8;
  const bool held = verdict == Verdict::verified || verdict == Verdict::partial ||
                    verdict == Verdict::above || found_memory_taken;
  if (held) {
    message += fmt::format("It was seen to hold up to {}.", amount(*limit, limit->works));
  } else if (verdict == Verdict::below || verdict == Verdict::broken) {
    message += "It did not hold when tried.";
  } else {
    message += "No probe has confirmed it.";
  }
  findings.push_back(make_finding("huge-constant-buffer", "CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE",
                                  held ? Severity::note : Severity::warning, message));
}

}  // namespace

std::vector<Finding> judge_probes(const Device& device) {
  std::vector<Finding> findings;
  CausesBySymptom causes;
  std::vector<Finding> of_cases = judge_broken_cases(device, causes);
  for (const LimitResult& limit : device.limits) judge_limit(limit, causes, findings);
  append(findings, std::move(of_cases));
  for (const FeatureResult& feature : device.features) judge_undecided_feature(feature, findings);
  judge_card_fault(device, findings);
  judge_unstable(device, findings);
  judge_stopped_card(device, findings);
  judge_untried(device, findings);
  judge_constant_buffer(device, findings);
  return findings;
}

}  // namespace clprobe
