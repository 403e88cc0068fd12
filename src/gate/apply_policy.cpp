// Waivers, severities, impacts and --fail-on: what turns findings into a verdict.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "catalog/findings.h"
#include "gate/check_list.h"
#include "gate/policy_text.h"
#include "model/lists.h"
#include "model/selection.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

constexpr std::size_t kMostCasesTold = 2;

// With no device, or only part of a report, there is nothing that a waiver could vouch for.
bool is_waivable(const GateCheck& check) {
  return find_finding_info(check.finding) != nullptr && check.finding != "nothing-to-check" &&
         check.finding != "report-incomplete" && check.kind != CheckKind::waiver;
}

// The subject as a policy has it: the same on every machine, and without control characters.
std::string typed_subject(const GateCheck& check, const GateTerms& terms) {
  const bool is_path =
      check.part_of.empty() && check.subject.find_first_of("/\\") != std::string::npos;
  return std::string(trim(printable(is_path ? terms.redact(check.subject) : check.subject)));
}

// A waiver that names a fault's cause also covers what the fault has cost since the baseline.
bool covers(const Waiver& waiver, const PlacedCheck& entry, const GateTerms& terms,
            CheckList& checklist) {
  const GateCheck& check = entry.check;
  const DeviceRef& where = entry.where;
  const bool names_its_fault = entry.fault && !waiver.cause.empty() &&
                               waiver.finding == checklist.entries()[*entry.fault].check.finding;
  return (waiver.finding == check.finding || names_its_fault) && is_waivable(check) &&
         (waiver.cause.empty() || waiver.cause == check.cause) &&
         (waiver.subject.empty() || waiver.subject == check.subject ||
          waiver.subject == check.part_of || waiver.subject == typed_subject(check, terms)) &&
         (waiver.device.empty() ||
          (where.device != nullptr && selects(waiver.device, *where.platform, *where.device)));
}

void apply_waiver(const Waiver& waiver, const GateTerms& terms, CheckList& checklist) {
  const bool expired = waiver.until && *waiver.until < terms.today;
  bool used = false;
  for (PlacedCheck& entry : checklist.entries()) {
    if (!covers(waiver, entry, terms, checklist)) continue;
    used = true;
    // Whoever set the date meant the finding to fail from then on.
    entry.named_by_policy = true;
    if (expired) continue;
    entry.check.status = CheckStatus::waived;
    entry.check.reason = waiver.reason;
  }
  const std::string which = fmt::format("The waiver on line {} of the policy", waiver.line);
  if (expired) {
    checklist.add_note({}, CheckKind::waiver, "waiver-expired", waiver.finding,
                       fmt::format("{} expired on {:04}-{:02}-{:02}.", which,
                                   static_cast<int>(waiver.until->year()),
                                   static_cast<unsigned>(waiver.until->month()),
                                   static_cast<unsigned>(waiver.until->day())));
  } else if (!used) {
    checklist.add_note({}, CheckKind::waiver, "waiver-unused", waiver.finding,
                       which + " is unused: it matches no finding.");
  }
}

// The narrowest key decides: the case, its probe, and then the finding's id.
std::optional<Severity> chosen_severity(const GateCheck& check, const Policy& policy) {
  if (check.finding.empty() || check.finding == "nothing-to-check") return std::nullopt;
  const bool is_fault = check.kind == CheckKind::probe && check.finding != "probe-inconclusive" &&
                        check.finding != "result-contradictory";
  for (const std::string* key : {&check.subject, &check.part_of, &check.finding}) {
    const auto chosen = policy.severities.find(*key);
    if (chosen != policy.severities.end() && (is_fault || key == &check.finding))
      return chosen->second;
  }
  return std::nullopt;
}

void weigh(PlacedCheck& entry, const GateTerms& terms) {
  GateCheck& check = entry.check;
  bool open = check.status == CheckStatus::noted || check.status == CheckStatus::undecided;
  if (const auto chosen = chosen_severity(check, terms.policy)) {
    // A baseline accepts a finding only at the severity that the rules gave it.
    if (chosen > check.severity) {
      open |= check.status != CheckStatus::waived;
      check.baseline_accepts = false;
    }
    check.severity = chosen;
    entry.named_by_policy = true;
  }
  if (open && check.severity >= terms.fail_on.value_or(Severity::warning)) {
    const bool counts =
        check.impact == Impact::common || terms.fail_on || terms.baseline || entry.named_by_policy;
    check.tolerated = !counts;
    if (counts) check.status = CheckStatus::failed;
  }
}

// Whether the entry is a loss of which its fault's own entry says enough.
bool repeats_its_fault(const PlacedCheck& entry, const std::vector<PlacedCheck>& entries) {
  if (!entry.fault) return false;
  const CheckStatus fault = entries[*entry.fault].check.status;
  return fault == CheckStatus::failed || fault == entry.check.status;
}

// One for each cause, or for each probe where its cases name none. Where only one limit or case
// needs it, it is narrowed to that one.
void offer_waivers(const GateTerms& terms, const std::vector<PlacedCheck*>& entries) {
  std::map<std::tuple<const Device*, std::string, std::string>, std::vector<PlacedCheck*>> alike;
  for (PlacedCheck* entry : entries) {
    const GateCheck& check = entry->check;
    if (!check.blocks() || !is_waivable(check)) continue;
    const std::string& whole = check.part_of.empty() ? check.subject : check.part_of;
    alike[{entry->where.device, check.finding, check.cause.empty() ? whole : check.cause}]
        .push_back(entry);
  }
  for (const auto& [key, group] : alike) {
    const GateCheck& first = group.front()->check;
    const bool is_shared = group.size() > 1;
    Waiver waiver{.finding = first.finding, .reason = terms.offered_reason};
    if (is_shared || terms.baseline) waiver.cause = first.cause;
    if (!is_shared || waiver.cause.empty())
      waiver.subject =
          is_shared && !first.part_of.empty() ? first.part_of : typed_subject(first, terms);
    const std::string text = waiver_text(waiver, group.front()->where);
    for (PlacedCheck* entry : group) entry->check.waiver = text;
  }
}

// Each is about one case.
std::string first_sentences(std::vector<std::string> sentences, std::size_t most) {
  if (sentences.size() <= most + 1) return join(sentences, " ");
  const std::size_t more = sentences.size() - most;
  sentences.resize(most);
  return fmt::format("{} The like goes for {} more cases.", join(sentences, " "), grouped(more));
}

// A finding's check fares as the worst of its cases, and tells only of those that fare so.
void sum_up(PlacedCheck& entry, const std::vector<const PlacedCheck*>& cases) {
  const auto weight = [](const PlacedCheck* one) {
    return std::tie(one->check.status, one->check.severity, one->check.impact);
  };
  const GateCheck& worst = std::ranges::max(cases, {}, weight)->check;
  GateCheck& whole = entry.check;
  whole.status = worst.status;
  whole.severity = worst.severity;
  whole.impact = worst.impact;
  whole.tolerated = worst.tolerated;
  whole.baseline_accepts = worst.baseline_accepts;
  whole.reason = worst.reason;
  std::vector<std::string> messages;
  std::vector<std::string> news;
  std::vector<std::string> waivers;
  for (const PlacedCheck* one : cases) {
    if (one->check.status != worst.status) continue;
    messages.push_back(one->check.message);
    if (!one->news.empty()) news.push_back(one->news);
    add_new(waivers, one->check.waiver);
  }
  if (messages.size() < cases.size() || whole.kind == CheckKind::baseline)
    whole.message = first_sentences(messages, kMostCasesTold);
  entry.news = first_sentences(news, 1);
  whole.waiver = join(waivers, "");
}

}  // namespace

void apply_policy(const GateTerms& terms, CheckList& checklist) {
  for (const Waiver& waiver : terms.policy.waivers) apply_waiver(waiver, terms, checklist);
  std::vector<PlacedCheck>& entries = checklist.entries();
  for (PlacedCheck& entry : entries) weigh(entry, terms);

  std::map<std::size_t, std::vector<const PlacedCheck*>> cases_of_whole;
  for (PlacedCheck& entry : entries) {
    entry.is_repeat = repeats_its_fault(entry, entries);
    if (entry.is_repeat) entries[*entry.fault].news = entry.check.message;
    if (!entry.whole) continue;
    std::vector<const PlacedCheck*>& cases = cases_of_whole[*entry.whole];
    if (!entry.is_repeat) cases.push_back(&entry);
  }
  std::vector<PlacedCheck*> single;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].is_repeat && !cases_of_whole.contains(i)) single.push_back(&entries[i]);
  }
  offer_waivers(terms, single);
  for (const auto& [whole, cases] : cases_of_whole) {
    entries[whole].is_repeat = cases.empty();
    if (!cases.empty()) sum_up(entries[whole], cases);
  }
}

}  // namespace clprobe
