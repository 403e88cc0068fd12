// What a baseline accepts, and what has got worse since.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "cases/registry.h"
#include "compare/changes.h"
#include "compare/evidence.h"
#include "compare/figures.h"
#include "fit/resources.h"
#include "gate/baseline_record.h"
#include "gate/check_list.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostCasesNamed = 8;

std::string_view loss_finding(FactKind fact_kind) {
  switch (fact_kind) {
    case FactKind::device:
      return "device-lost";
    case FactKind::version:
      return "version-lowered";
    case FactKind::extension:
      return "extension-lost";
    case FactKind::feature:
      return "feature-lost";
    case FactKind::size:
    case FactKind::ceiling:
      return "limit-shrank";
    case FactKind::figure:
      return "figure-lowered";
    case FactKind::finding:  // these have entries of their own
    case FactKind::property:
    case FactKind::ending:
      break;
  }
  return "";
}

std::string loss_sentence(const Change& change) {
  return fmt::format("Worse than the baseline: {}.", describe(change));
}

// Whether less was seen to work than before, for a cause that may lie outside the device.
bool stops_sooner(const LimitResult& then, const LimitResult& now, const Device& device) {
  const Tried tried = known_limit({.id = now.probe}, device).tried;
  const bool cut_short = tried == Tried::partly || tried == Tried::short_of_memory;
  if (then.verdict == Verdict::verified || then.verdict == Verdict::above)
    return cut_short && now.works < then.reported;
  // Two budgets differ with the free memory.
  const bool comparable =
      (then.verdict == Verdict::below && (cut_short || now.verdict == Verdict::below)) ||
      (then.verdict == Verdict::partial && now.verdict == Verdict::below) ||
      (then.verdict == Verdict::inconclusive && then.stopped_by == Stop::machine &&
       now.verdict != Verdict::partial);
  return comparable && lies_under(now.works.value_or(0), then.works.value_or(0),
                                  follows_memory(now.query.value_or(""), device.properties));
}

class BaselineCheck {
 public:
  BaselineCheck(const Report& report, const GateTerms& terms, CheckList& checklist)
      : report_(report), baseline_(*terms.baseline), terms_(terms), checklist_(checklist) {
    for (std::size_t i = 0; i < checklist.entries().size(); ++i) {
      const PlacedCheck& entry = checklist.entries()[i];
      if (entry.check.baseline_accepts) found_[entry.where.device].push_back(i);
    }
  }

  void run(const std::vector<DevicePair>& pairs) {
    const RecordedFindings recorded(baseline_.findings, terms_);
    for (const std::size_t index : found_[nullptr]) {
      GateCheck& check = checklist_.entries()[index].check;
      if (recorded.has(check)) check.status = CheckStatus::in_baseline;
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
    const DeviceRecord record(*before.device, *after.device, report_, terms_);
    const std::vector<Change> changes =
        compare_facts(store_.facts_of(*before.platform, *before.device),
                      store_.facts_of(*after.platform, *after.device));
    accept_known(record, changes, after);

    const std::size_t entries_before = checklist_.entries().size();
    std::vector<std::string> new_probes;
    std::vector<std::string> new_cases;
    std::vector<std::string> not_run = record.cases_not_run();
    std::vector<std::string> passed_over;
    std::set<std::string> told = add_losses(changes, record, after);
    add_doubts(*before.device, after, told);
    for (const Change& change : changes) {
      if (change.kind != ChangeKind::not_compared || told.contains(change.subject)) continue;
      const bool is_case = !change.probe.empty();
      if (change.before.empty()) {
        // A run reports unsupported cases, and may run the smoke test, without being asked to.
        if ((!is_case && change.subject != kSmokeProbe) ||
            is_asked_for(change.subject, terms_.asked))
          (is_case ? new_cases : new_probes).push_back(change.subject);
      } else if (!is_case && change.after.empty() && is_expected(change, record)) {
        not_run.push_back(change.subject);
      } else if (!is_case || !change.after.empty()) {
        passed_over.push_back(describe(change));
      }
    }

    const bool worse = checklist_.entries().size() > entries_before;
    if (is_dead(*after.device)) {
      checklist_.add_note(after, CheckKind::baseline, "nothing-works", "device",
                          "No kernel was seen to work on this device, so the baseline accepts "
                          "nothing that its probes found.");
    }
    if (!not_run.empty()) {
      checklist_.add_undecided(
          after, CheckKind::baseline, "baseline-not-compared", "probes",
          fmt::format("The baseline has results that the report lacks: {}.", join(not_run, ", ")));
    } else if (!worse) {
      checklist_.add_passed(after, CheckKind::baseline, "device",
                            "It has lost nothing since the baseline.");
    }
    if (!new_cases.empty()) new_probes.push_back(some_of(new_cases, kMostCasesNamed));
    if (!new_probes.empty()) {
      checklist_.add_note(
          after, CheckKind::baseline, "not-in-baseline", "probes",
          fmt::format("The baseline has no result to compare for: {}. Save it again to cover them.",
                      join(new_probes, ", ")));
    }
    if (!passed_over.empty()) {
      checklist_.add_note(after, CheckKind::baseline, "baseline-narrowed", "probes",
                          fmt::format("Not compared: {}.", join(passed_over, "; ")));
    }
  }

  // A finding stands, and says why, if its probe or case fails otherwise than in the baseline.
  void accept_known(const DeviceRecord& record, const std::vector<Change>& changes,
                    const DeviceRef& after) {
    std::map<std::string, std::string> news;  // by subject
    for (const Change& change : changes) {
      if (change.fails_otherwise) news[change.subject] = loss_sentence(change);
    }
    for (const std::size_t index : found_[after.device]) {
      PlacedCheck& entry = checklist_.entries()[index];
      if (const auto sentence = news.find(entry.check.subject);
          sentence != news.end() && entry.check.status != CheckStatus::undecided) {
        entry.news = sentence->second;
      } else {
        entry.check.status = record.status_of(entry.check);
      }
    }
  }

  // Ties the last entry, which is a loss, to the fault of the limit, probe or case that it is
  // about.
  void tie_to_fault(const DeviceRef& after) {
    std::vector<PlacedCheck>& entries = checklist_.entries();
    PlacedCheck& loss = entries.back();
    loss.fault.reset();
    loss.check.cause.clear();
    for (const std::size_t index : found_[after.device]) {
      const GateCheck& fault = entries[index].check;
      if (fault.subject != loss.check.subject || fault.kind != CheckKind::probe || fault.blocks())
        continue;
      loss.fault = index;
      loss.check.cause = fault.cause;
      return;
    }
  }

  // Returns their subjects.
  std::set<std::string> add_losses(const std::vector<Change>& changes, const DeviceRecord& record,
                                   const DeviceRef& after) {
    std::set<std::string> subjects;
    std::map<std::string, std::size_t> entry_of_feature;
    for (const Change& change : changes) {
      if (change.kind != ChangeKind::loss || change.fact_kind == FactKind::finding) continue;
      const bool is_case = !change.probe.empty();
      const std::string& subject = is_case ? change.probe : change.subject;
      // What did not work before either has an entry already: its finding, unless that is a note.
      if (change.fails_otherwise ? has_fault(*after.device, subject)
                                 : is_case && !record.worked(change.subject)) {
        continue;
      }
      const std::string message = loss_sentence(change);
      subjects.insert(subject);
      if (change.fact_kind != FactKind::feature ||
          entry_of_feature.try_emplace(subject, checklist_.entries().size()).second) {
        checklist_.add_error(after, CheckKind::baseline, loss_finding(change.fact_kind), subject,
                             message);
      }
      if (is_case) checklist_.add_case_of(entry_of_feature[subject], change.subject, message);
      tie_to_fault(after);
    }
    return subjects;
  }

  // What may have been lost, and is not among the subjects `told` yet.
  void add_doubts(const Device& before, const DeviceRef& after, std::set<std::string>& told) {
    const auto doubt_record = [&](const auto& result) {
      const std::string flaw = contradiction(result);
      if (flaw.empty() || !told.insert(result.probe).second) return;
      checklist_
          .add_undecided(after, CheckKind::baseline, "result-contradictory", result.probe,
                         fmt::format("The baseline's result of {} contradicts itself: {}.",
                                     result.probe, flaw))
          .baseline_accepts = false;
    };
    std::for_each(before.limits.begin(), before.limits.end(), doubt_record);
    std::for_each(before.features.begin(), before.features.end(), doubt_record);
    for (const LimitResult& now : after.device->limits) {
      const LimitResult* then = before.limit(now.probe);
      if (then == nullptr || !stops_sooner(*then, now, *after.device) ||
          !told.insert(now.probe).second) {
        continue;
      }
      checklist_.add_undecided(
          after, CheckKind::baseline, "limit-not-reached", now.probe,
          fmt::format(
              "{} works up to {} in the baseline, and was now seen to work only up to {}{}.",
              now.probe, quantity(then->works.value_or(0), then->unit),
              quantity(now.works.value_or(0), now.unit),
              now.reason.empty() ? "" : ": " + now.reason));
    }
  }

  // Whether the report should have had what only the baseline has.
  bool is_expected(const Change& change, const DeviceRecord& record) const {
    if (change.fact_kind == FactKind::version || change.fact_kind == FactKind::extension)
      return true;
    if (change.tried_before == Tried::inconclusive) return false;
    const ProbeInfo* probe = known_probe(change.subject);
    if (probe == nullptr) return record.is_users(change.subject);
    return is_asked_for(probe->id, terms_.asked) && (terms_.asked.beyond || !probe->beyond_only);
  }

  const Report& report_;
  const Report& baseline_;
  const GateTerms& terms_;
  CheckList& checklist_;
  FactStore store_;
  std::map<const Device*, std::vector<std::size_t>> found_;  // the entries that it may accept
};

}  // namespace

void check_baseline(const Report& report, const DeviceList& device_list,
                    const DeviceList& baseline_devices, const GateTerms& terms,
                    CheckList& checklist) {
  BaselineCheck(report, terms, checklist).run(match_devices(baseline_devices, device_list));
}

}  // namespace clprobe
