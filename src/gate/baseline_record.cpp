#include "gate/baseline_record.h"

#include <algorithm>

#include "cases/computed.h"
#include "cases/registry.h"
#include "fit/resources.h"
#include "gate/check_list.h"
#include "model/lists.h"

namespace clprobe {
namespace {

std::map<std::string, CaseResult> cases_by_id(const Device& device) {
  std::map<std::string, CaseResult> cases;
  for (const FeatureResult& feature : device.features) {
    for (const CaseResult& one : feature.cases) cases.emplace(one.id, one);
  }
  return cases;
}

// Both are inconclusive. A failure without proof must still be one that the baseline has.
bool fails_no_more(const auto& before, const auto& after) {
  return !after.failure || (before.failure && before.failure->kind == after.failure->kind);
}

}  // namespace

RecordedFindings::RecordedFindings(const std::vector<Finding>& findings, const GateTerms& terms)
    : terms_(terms) {
  for (const Finding& finding : findings) {
    by_id_and_subject_.insert({{finding.id, terms.redact(finding.subject)}, &finding});
  }
}

bool RecordedFindings::has(const GateCheck& check) const {
  const auto [first, last] =
      by_id_and_subject_.equal_range({check.finding, terms_.redact(check.subject)});
  return std::any_of(first, last, [&](const auto& entry) {
    return check.severity <= entry.second->severity && check.impact <= entry.second->impact;
  });
}

DeviceRecord::DeviceRecord(const Device& before, const Device& after, const Report& report,
                           const GateTerms& terms)
    : before_(before),
      after_(after),
      report_(report),
      terms_(terms),
      findings_(before.findings, terms),
      cases_before_(cases_by_id(before)),
      cases_after_(cases_by_id(after)) {}

CheckStatus DeviceRecord::status_of(const GateCheck& check) const {
  if (!check.part_of.empty()) return status_of_case(check);
  const bool undecided = check.status == CheckStatus::undecided;
  if (undecided ? is_as_undecided(check.subject) : findings_.has(check))
    return CheckStatus::in_baseline;
  const bool is_newer = check.kind == CheckKind::probe ? is_newer_probe(check.subject)
                                                       : is_newer_query(check.subject);
  return is_newer ? CheckStatus::new_probe : check.status;
}

CheckStatus DeviceRecord::status_of_case(const GateCheck& check) const {
  const FeatureResult* probe = before_.feature(check.part_of);
  if (probe == nullptr)
    return is_newer_probe(check.part_of) ? CheckStatus::new_probe : check.status;
  const CaseResult& now = cases_after_.at(check.subject);
  const auto found = cases_before_.find(check.subject);
  if (found == cases_before_.end()) {
    if (probe->result == Support::inconclusive && now.result != Support::broken)
      return CheckStatus::in_baseline;
    // An undecided probe of the first release does not tell which cases there were.
    const auto was_meant_to_run = [](const CaseResult& one) {
      return one.result != Support::unsupported;
    };
    const bool is_newer = probe->result != Support::inconclusive ||
                          std::ranges::any_of(probe->cases, was_meant_to_run);
    return is_newer && !is_users(check.part_of) ? CheckStatus::new_probe : check.status;
  }
  const CaseResult& then = found->second;
  const auto is_undecided = [](const CaseResult& one) {
    return one.result == Support::inconclusive ||
           (one.result == Support::not_run && one.stopped_by != Stop::none);
  };
  if (now.result == Support::broken ? then.result == Support::broken
                                    : is_undecided(then) && fails_no_more(then, now)) {
    return CheckStatus::in_baseline;
  }
  return check.status;
}

std::vector<std::string> DeviceRecord::cases_not_run() const {
  std::vector<std::string> ids;
  for (const auto& [id, then] : cases_before_) {
    if (then.result == Support::not_run || then.result == Support::inconclusive) continue;
    const auto now = cases_after_.find(id);
    if (now != cases_after_.end() && now->second.result != Support::not_run) continue;
    // A generated case is named by its content, so each release may have others.
    const bool is_retired =
        now == cases_after_.end() && probe_of(id) == kGeneratedProbe && find_case(id) == nullptr;
    if (!is_retired && after_.feature(probe_of(id)) != nullptr && is_asked_for(id, terms_.asked))
      ids.push_back(id);
  }
  return ids;
}

bool DeviceRecord::is_as_undecided(const std::string& probe) const {
  if (const LimitResult* then = before_.limit(probe), *now = after_.limit(probe);
      then != nullptr && now != nullptr) {
    return then->verdict == Verdict::inconclusive && fails_no_more(*then, *now) &&
           (!now->failure || now->works >= then->works);
  }
  const FeatureResult* then = before_.feature(probe);
  const FeatureResult* now = after_.feature(probe);
  return then != nullptr && now != nullptr && then->result == Support::inconclusive &&
         fails_no_more(*then, *now);
}

bool DeviceRecord::is_users(const std::string& probe) const {
  return contains(report_.options.user_probes, probe) ||
         contains(terms_.baseline->options.user_probes, probe);
}

// A probe that the baseline's run would have included, had it existed. One that the baseline's own
// options left out earns no such grace.
bool DeviceRecord::is_newer_probe(const std::string& id) const {
  if (before_.limit(id) != nullptr || before_.feature(id) != nullptr) return false;
  const ProbeInfo* probe = known_probe(id);
  return is_probed(before_) && !is_users(id) &&
         (probe == nullptr || is_selected(*probe, terms_.baseline->options));
}

// Likewise for a property that the baseline's release did not ask for.
bool DeviceRecord::is_newer_query(const std::string& subject) const {
  const Report& baseline = *terms_.baseline;
  return subject.starts_with("CL_") && baseline.source == Source::live &&
         baseline.tool.version != report_.tool.version &&
         before_.properties.find(subject) == nullptr &&
         !contains(before_.failed_queries, subject, &FailedQuery::property);
}

}  // namespace clprobe
