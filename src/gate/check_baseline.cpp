// What a baseline accepts, and what has got worse since.

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "compare/changes.h"
#include "compare/figures.h"
#include "gate/check_list.h"
#include "model/text.h"

namespace clprobe {
namespace {

std::string_view loss_finding(Aspect aspect) {
  switch (aspect) {
    case Aspect::device:
      return "device-lost";
    case Aspect::version:
      return "version-lowered";
    case Aspect::extension:
      return "extension-lost";
    case Aspect::feature:
      return "feature-lost";
    case Aspect::size:
    case Aspect::ceiling:
      return "limit-shrank";
    case Aspect::figure:
      return "figure-lowered";
    case Aspect::finding:  // these have entries of their own
    case Aspect::property:
      break;
  }
  return "";
}

bool was_inconclusive(const Device& device, std::string_view probe) {
  const LimitResult* limit = device.limit(probe);
  const FeatureResult* feature = device.feature(probe);
  return (limit != nullptr && limit->verdict == Verdict::inconclusive) ||
         (feature != nullptr && feature->result == Support::inconclusive);
}

// A baseline can excuse a probe that is always inconclusive, but not a device on which all are.
bool decided_something(const Device& device) {
  return std::any_of(device.limits.begin(), device.limits.end(),
                     [](const LimitResult& limit) {
                       return limit.verdict != Verdict::inconclusive &&
                              limit.verdict != Verdict::unsupported;
                     }) ||
         std::any_of(device.features.begin(), device.features.end(), [](const FeatureResult& one) {
           return one.result != Support::inconclusive && one.result != Support::unsupported;
         });
}

class BaselineCheck {
 public:
  BaselineCheck(const Report& report, const GateTerms& terms, CheckList& checklist)
      : report_(report), baseline_(*terms.baseline), terms_(terms), checklist_(checklist) {
    for (std::size_t i = 0; i < checklist.entries().size(); ++i) {
      const auto& [where, check] = checklist.entries()[i];
      if (check.kind != CheckKind::run && !check.finding.empty()) found_[where.device].push_back(i);
    }
  }

  void run(const std::vector<DevicePair>& pairs) {
    for (const std::size_t index : found_[nullptr]) {
      GateCheck& check = checklist_.entries()[index].check;
      if (is_recorded(check, baseline_.findings)) check.status = CheckStatus::in_baseline;
    }
    if (!baseline_.complete) {
      checklist_.add_undecided({}, CheckKind::baseline, "report-incomplete", "baseline",
                               "The baseline is incomplete, so it cannot show all that was lost.");
    }
    if (!terms_.asked.devices.empty() || !terms_.asked.probes.empty() ||
        !terms_.asked.skip.empty()) {
      checklist_.add_note(
          {}, CheckKind::baseline, "baseline-narrowed", "options",
          "What -d, --probe and --skip leave out was not compared with the baseline.");
    }
    bool any_held_to_account = false;
    for (const DevicePair& pair : pairs) any_held_to_account |= check_pair(pair);
    if (!any_held_to_account && !report_.devices().empty()) {
      checklist_.add_undecided({}, CheckKind::baseline, "baseline-not-compared", "devices",
                               "The baseline has none of the devices that were checked.");
    }
  }

 private:
  // A driver that died hides its devices, so no record of it can vouch for them.
  bool is_recorded(const GateCheck& check, const std::vector<Finding>& recorded) const {
    if (check.finding == "driver-crash" || check.finding == "driver-hang") return false;
    return std::any_of(recorded.begin(), recorded.end(), [&](const Finding& finding) {
      return finding.id == check.finding && check.severity <= finding.severity &&
             terms_.redact(finding.subject) == terms_.redact(check.subject);
    });
  }

  // Returns whether the baseline expects anything of this device.
  bool check_pair(const DevicePair& pair) {
    const bool recorded = pair.before != nullptr && !pair.before->left_out;
    if (pair.after != nullptr && !pair.after->left_out) {
      if (recorded) {
        compare(*pair.before, *pair.after);
      } else {
        checklist_.add_note(*pair.after, CheckKind::baseline, "not-in-baseline", "device",
                            "The baseline lacks this device, so all its findings are new.");
      }
      return recorded;
    }
    if (!recorded) return false;
    if (pair.after != nullptr) {
      // A device must not slip out of the check by changing its type, name or position.
      if (!is_asked_for(*pair.before, terms_.asked) && !is_asked_for(*pair.after, terms_.asked))
        return false;
      checklist_.add_undecided(*pair.after, CheckKind::baseline, "baseline-not-compared", "device",
                               "The baseline has this device, but -d left it out of the audit.");
      return true;
    }
    if (!is_asked_for(*pair.before, terms_.asked)) return false;
    const std::string message =
        fmt::format("The baseline has this device, at {} on {}, and the report does not.",
                    pair.before->device->id, pair.before->platform->name);
    (report_.complete
         ? checklist_.add_error(*pair.before, CheckKind::baseline, "device-lost", "device", message)
         : checklist_.add_undecided(*pair.before, CheckKind::baseline, "baseline-not-compared",
                                    "device", message))
        .device.clear();
    return true;
  }

  void compare(const DeviceRef& before, const DeviceRef& after) {
    std::vector<std::string> lacking;  // in the baseline
    std::vector<std::string> not_run;
    std::vector<std::string> passed_over;
    std::set<std::string> newer;
    bool worse = false;
    for (const Change& change :
         compare_profiles(pool_.profile_of(*before.platform, *before.device),
                          pool_.profile_of(*after.platform, *after.device))) {
      if (change.kind == ChangeKind::loss && change.aspect != Aspect::finding) {
        checklist_.add_error(after, CheckKind::baseline, loss_finding(change.aspect),
                             change.subject,
                             fmt::format("Worse than the baseline: {}.", describe(change)));
        worse = true;
      } else if (change.kind != ChangeKind::not_compared) {
        continue;
      } else if (change.before.empty() || change.before.starts_with("revision")) {
        lacking.push_back(change.subject);
        if (came_later(change.subject, *before.device)) newer.insert(change.subject);
      } else if (change.after.empty() && is_expected(change, *before.device)) {
        not_run.push_back(change.subject);
      } else {
        passed_over.push_back(describe(change));
      }
    }
    accept_findings(*before.device, *after.device, newer);

    if (!not_run.empty()) {
      checklist_.add_undecided(
          after, CheckKind::baseline, "baseline-not-compared", "probes",
          fmt::format("The baseline has results that the report lacks: {}.", join(not_run, ", ")));
    } else if (!worse) {
      checklist_.add_passed(after, CheckKind::baseline, "device",
                            "It has lost nothing since the baseline.");
    }
    if (!lacking.empty()) {
      checklist_.add_note(
          after, CheckKind::baseline, "not-in-baseline", "probes",
          fmt::format("The baseline has no result to compare for: {}.", join(lacking, ", ")));
    }
    if (!passed_over.empty()) {
      checklist_.add_note(after, CheckKind::baseline, "baseline-narrowed", "probes",
                          fmt::format("Not compared: {}.", join(passed_over, "; ")));
    }
  }

  // Whether the report should have had what only the baseline has.
  bool is_expected(const Change& change, const Device& before) const {
    if (change.aspect == Aspect::version || change.aspect == Aspect::extension) return true;
    const ProbeInfo* probe = known_probe(change.subject);
    return probe != nullptr && is_selected(*probe, terms_.asked) &&
           !was_inconclusive(before, probe->id);
  }

  // A probe that the baseline's run would have included, had it existed in today's form. One that
  // the baseline's own options left out earns no such grace.
  bool came_later(const std::string& id, const Device& before) const {
    const ProbeInfo* probe = known_probe(id);
    return !probes_run(before).empty() &&
           (probe == nullptr || is_selected(*probe, baseline_.options));
  }

  // Likewise for a property that the baseline's release did not ask for.
  bool is_newer_query(const std::string& subject, const Device& before) const {
    return subject.starts_with("CL_") && baseline_.source == Source::live &&
           baseline_.tool.version != report_.tool.version &&
           before.properties.find(subject) == nullptr &&
           std::none_of(before.failed_queries.begin(), before.failed_queries.end(),
                        [&](const FailedQuery& query) { return query.property == subject; });
  }

  void accept_findings(const Device& before, const Device& after,
                       const std::set<std::string>& newer) {
    for (const std::size_t index : found_[&after]) {
      GateCheck& check = checklist_.entries()[index].check;
      const bool undecided = check.status == CheckStatus::undecided;
      if (undecided && !decided_something(after)) continue;
      if (undecided ? was_inconclusive(before, check.subject)
                    : is_recorded(check, before.findings)) {
        check.status = CheckStatus::in_baseline;
      } else if (newer.contains(check.subject) || is_newer_query(check.subject, before)) {
        check.status = CheckStatus::new_probe;
      }
    }
  }

  const Report& report_;
  const Report& baseline_;
  const GateTerms& terms_;
  CheckList& checklist_;
  TraitPool pool_;
  std::map<const Device*, std::vector<std::size_t>> found_;  // each device's findings in the ledger
};

}  // namespace

void check_baseline(const Report& report, const Roster& roster, const Roster& baseline_roster,
                    const GateTerms& terms, CheckList& checklist) {
  BaselineCheck(report, terms, checklist).run(match_devices(baseline_roster, roster));
}

}  // namespace clprobe
