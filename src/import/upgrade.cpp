#include "import/upgrade.h"

#include <algorithm>
#include <optional>
#include <string>

#include "cases/case_trial.h"
#include "cases/registry.h"
#include "cases/weights.h"
#include "model/lists.h"
#include "model/text.h"
#include "model/zero_signs.h"

namespace clprobe {
namespace {

// "PLACE: expected X, got Y", or any other clause.
Mismatch mismatch_in(const std::string& sentence) {
  constexpr std::string_view kExpected = "expected ";
  constexpr std::string_view kGot = ", got ";
  const std::size_t start = sentence.rfind(kExpected, sentence.find(kGot));
  const std::size_t end = sentence.find(kGot, start);
  if (end == std::string::npos || end < start + kExpected.size()) return {.seen = sentence};
  const std::string lead = sentence.substr(0, start);
  return {.place = lead.substr(0, lead.find_last_not_of(":, ") + 1),
          .expected = sentence.substr(start + kExpected.size(), end - start - kExpected.size()),
          .seen = sentence.substr(end + kGot.size())};
}

// The subject that today's run gives to that place; empty where that is not certain.
std::string subject_at(const std::string& place, const Case& tried) {
  std::string first = place.substr(0, place.find(", "));
  if (!tried.function.empty()) return first.starts_with("CL_") ? first : "";  // a format or a query
  const HeaderLine* names = tried.setting("names");
  const bool is_name = names != nullptr && contains(split(names->text, " \t,"), first);
  return is_name || contains(tried.parameters, first) ? first : "";
}

void upgrade_case(CaseResult& result, const FeatureResult& feature, const Properties& device) {
  if (!result.failure || !result.failure->mismatches.empty()) return;
  Failure& failure = *result.failure;
  const Case* tried = find_case(result.id);
  upgrade_failure(failure, tried);
  if (tried == nullptr) return;
  // An error code in a host case had no subject either.
  if (failure.kind == FailureKind::error && !tried->function.empty() &&
      result.revision != tried->revision())
    failure.may_omit_subjects = true;
  if (!tried->builtin || failure.mismatches.empty()) return;
  const std::vector<Mismatch> calls = calls_of(*tried, device, feature.seed);
  const auto call = std::ranges::find(calls, failure.mismatches.front().place, &Mismatch::place);
  if (call == calls.end()) return;
  Mismatch& first = failure.mismatches.front();
  first.subject = is_sign_of_zero(first) ? std::string(kZeroSigns) : call->subject;
  if (first.expected.empty()) return;
  for (std::string* text : {&result.expected, &result.reason, &failure.detail}) {
    if (first.expected != call->expected)
      *text = replace_all(*text, first.expected, call->expected);
  }
  first.expected = call->expected;
}

void upgrade_device(Device& device) {
  const auto upgrade = [](std::optional<Failure>& failure) {
    if (failure) upgrade_failure(*failure);
  };
  for (LimitResult& limit : device.limits) {
    upgrade(limit.failure);
    upgrade(limit.worst_failure);
  }
  for (FeatureResult& feature : device.features) {
    for (CaseResult& each : feature.cases) upgrade_case(each, feature, device.properties);
    if (feature.cases.empty()) feature.cases = cases_of_first_release(feature, device.properties);
    upgrade(feature.failure);
  }
}

}  // namespace

void upgrade_failure(Failure& failure, const Case* tried) {
  if (failure.detail == "in its event") failure.in_event = true;
  if (failure.kind != FailureKind::wrong_data || !failure.mismatches.empty()) return;
  failure.may_omit_subjects = true;
  if (failure.detail.empty()) return;  // as in a short baseline

  // A host case with several subjects had "A, B fail; SENTENCE", and a line for each in its log.
  const std::vector<std::string> lines = split(failure.log, "\n");
  const bool has_several = !lines.empty() && failure.detail.ends_with(" fail; " + lines.front());
  for (const std::string& sentence : has_several ? lines : std::vector{failure.detail}) {
    Mismatch mismatch = mismatch_in(sentence);
    if (tried != nullptr) mismatch.subject = subject_at(mismatch.place, *tried);
    if (failure.mismatches.empty() || !mismatch.subject.empty())
      failure.mismatches.push_back(mismatch);
  }
}

void upgrade_report(Report& report) {
  for (Device* device : report.devices()) upgrade_device(*device);
  if (!report.kernel) return;
  for (KernelFinding& finding : report.kernel->problems) {
    if (finding.id.empty()) finding.id = std::string(KernelFinding::kPrefix) + finding.cause;
  }
}

}  // namespace clprobe
