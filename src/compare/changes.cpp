#include "compare/changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "compare/figures.h"
#include "model/lists.h"
#include "model/text.h"

namespace clprobe {
namespace {

// Null on the side that lacks the fact.
struct FactPair {
  const Fact* before = nullptr;
  const Fact* after = nullptr;

  const Fact& either() const { return before != nullptr ? *before : *after; }
};

std::vector<FactPair> unequal_pairs(const Facts& before, const Facts& after) {
  std::vector<FactPair> pairs;
  auto was = before.begin();
  auto is = after.begin();
  while (was != before.end() || is != after.end()) {
    if (is == after.end() || (was != before.end() && (*was)->key() < (*is)->key())) {
      pairs.push_back({*was++, nullptr});
    } else if (was == before.end() || (*is)->key() < (*was)->key()) {
      pairs.push_back({nullptr, *is++});
    } else {
      if (*was != *is) pairs.push_back({*was, *is});
      ++was;
      ++is;
    }
  }
  return pairs;
}

Change change_of(ChangeKind kind, const FactPair& pair) {
  const auto text = [](const Fact* fact) -> std::string {
    return fact == nullptr ? "" : fact->items ? "listed" : fact->text;
  };
  return {.kind = kind,
          .fact_kind = pair.either().kind,
          .subject = pair.either().subject,
          .finding = pair.either().finding,
          .before = text(pair.before),
          .after = text(pair.after),
          .probe = pair.either().probe,
          .tried_before = pair.before != nullptr ? pair.before->tried : Tried::no,
          .tried_after = pair.after != nullptr ? pair.after->tried : Tried::no};
}

// Empty if the two values are the same, as far as anyone can tell.
std::optional<ChangeKind> kind_of_change(const Fact& before, const Fact& after) {
  const bool has_order = before.range && after.range;
  const bool drifts = before.drifts || after.drifts;
  if (has_order && lies_under(after.range->most, before.range->least, drifts))
    return ChangeKind::loss;
  if (has_order && lies_under(before.range->most, after.range->least, drifts))
    return ChangeKind::gain;
  if (before.tried != after.tried) return ChangeKind::not_compared;
  const bool is_noise = has_order && before.kind != FactKind::feature && after.range->most > 0;
  if (is_noise || before.text == after.text) return std::nullopt;
  // A program that asks for a GPU no longer finds one that has become another type.
  return before.kind == FactKind::device ? ChangeKind::loss : ChangeKind::other;
}

// How two failures differ, if both sides have one.
std::optional<Change> change_of_failure(const Fact& before, const Fact& after) {
  if (!before.failure || !after.failure) return std::nullopt;
  Change change = change_of(ChangeKind::loss, {&before, &after});
  if (const auto added = new_failure(*before.failure, *after.failure)) {
    change.before = added->before;
    change.after = added->after;
    change.fails_otherwise = !added->worked_before;
  } else if (const auto mended = new_failure(*after.failure, *before.failure)) {
    change.kind = ChangeKind::gain;
    change.before = mended->after;
    change.after = mended->before;
  } else {
    return std::nullopt;
  }
  return change;
}

class Comparison {
 public:
  Comparison(const Facts& before, const Facts& after) : before_(before), after_(after) {}

  // Keys sort by kind, so the results of probes come before their findings.
  std::vector<Change> run() && {
    const std::vector<FactPair> pairs = unequal_pairs(before_, after_);
    for (const FactPair& pair : pairs) {
      if (!pair.either().probe.empty()) compare(pair, of_cases_[pair.either().probe]);
    }
    for (const FactPair& pair : pairs) {
      const Fact& fact = pair.either();
      if (fact.kind == FactKind::feature && fact.tried != Tried::no) {
        compare_feature_probe(fact.probe.empty() ? fact.subject : fact.probe);
      } else if (fact.kind == FactKind::finding) {
        compare_findings(pair);
      } else {
        compare(pair, changes_);
      }
    }
    return std::move(changes_);
  }

 private:
  void compare(const FactPair& pair, std::vector<Change>& changes) {
    const auto [before, after] = pair;
    const Fact& fact = pair.either();
    if (before == nullptr || before->tried == Tried::inconclusive)
      unknown_before_.insert(fact.subject);
    if (after == nullptr || after->tried == Tried::inconclusive)
      unknown_after_.insert(fact.subject);
    if (before == nullptr || after == nullptr) {
      if (fact.tried != Tried::no || fact.kind == FactKind::version ||
          fact.kind == FactKind::extension) {
        changes.push_back(change_of(ChangeKind::not_compared, pair));
      }
    } else if (before->items && after->items) {
      add_items(ChangeKind::loss, *before, *after);
      add_items(ChangeKind::gain, *after, *before);
    } else if (const auto kind = kind_of_change(*before, *after)) {
      // Where probes saw what works, a change in the claim alone gains or loses nothing.
      const bool is_claim = fact.kind == FactKind::property ||
                            (fact.kind == FactKind::figure && is_probed_on_both(fact.subject));
      changes.push_back(change_of(is_claim ? ChangeKind::other : *kind, pair));
    }
    if (before == nullptr || after == nullptr) return;
    if (auto change = change_of_failure(*before, *after)) changes.push_back(std::move(*change));
  }

  // What `has` lists and `lacks` does not.
  void add_items(ChangeKind kind, const Fact& has, const Fact& lacks) {
    std::vector<std::string> only;
    std::set_difference(has.items->begin(), has.items->end(), lacks.items->begin(),
                        lacks.items->end(), std::back_inserter(only));
    std::erase_if(only,
                  [&](const std::string& item) { return lacks.unknown_items.contains(item); });
    Change change =
        change_of(kind, kind == ChangeKind::loss ? FactPair{&has} : FactPair{nullptr, &has});
    if (has.kind != FactKind::property) {
      for (const std::string& item : only) changes_.emplace_back(change).subject = item;
    } else if (!only.empty()) {
      change.kind = ChangeKind::other;
      change.items = std::move(only);
      changes_.push_back(std::move(change));
    }
  }

  bool is_probed_on_both(std::string_view figure) const {
    return std::ranges::any_of(before_, [&](const Fact* was) {
      if (was->figure != figure || was->tried != Tried::fully) return false;
      const Fact* is = find_fact(after_, FactKind::size, was->subject);
      return is != nullptr && is->tried == Tried::fully;
    });
  }

  // Adds the probe's own change, and then those of its cases.
  void compare_feature_probe(const std::string& probe) {
    if (!probes_done_.insert(probe).second) return;
    const std::vector<Change>& cases = of_cases_[probe];
    const auto has_case = [&](ChangeKind kind) { return contains(cases, kind, &Change::kind); };
    const FactPair pair{find_fact(before_, FactKind::feature, probe),
                        find_fact(after_, FactKind::feature, probe)};
    std::vector<Change> own;
    if (pair.before != pair.after) compare(pair, own);
    const bool is_undecided = !own.empty() && own.front().kind == ChangeKind::not_compared;
    for (Change& change : own) {
      // Where the sides ran different cases, only one that both ran can change the probe.
      if (change.matters() && has_case(ChangeKind::not_compared) && !has_case(change.kind)) {
        change.kind = ChangeKind::not_compared;
        unknown_before_.insert(probe);
        unknown_after_.insert(probe);
      }
      changes_.push_back(std::move(change));
    }
    // That a probe is undecided says it of all its cases.
    std::copy_if(cases.begin(), cases.end(), std::back_inserter(changes_),
                 [&](const Change& one) { return one.matters() || !is_undecided; });
  }

  void compare_findings(const FactPair& pair) {
    const auto [before, after] = pair;
    const Fact& fact = pair.either();
    if (before != nullptr && after != nullptr) {
      // Probing a figure changes how severe its finding is; the probe's own result tells the rest.
      const bool is_of_figure = find_fact(after_, FactKind::figure, fact.subject) != nullptr;
      const ChangeKind kind = after->range < before->range ? ChangeKind::loss : ChangeKind::gain;
      changes_.push_back(change_of(is_of_figure ? ChangeKind::other : kind, pair));
    } else if (!(before != nullptr ? unknown_after_ : unknown_before_).contains(fact.subject)) {
      const bool is_note = fact.range->least == rank_of(Severity::note);
      const ChangeKind kind = before != nullptr ? ChangeKind::gain : ChangeKind::loss;
      changes_.push_back(change_of(is_note ? ChangeKind::other : kind, pair));
    }
  }

  const Facts& before_;
  const Facts& after_;
  std::map<std::string, std::vector<Change>> of_cases_;  // by probe
  std::set<std::string> probes_done_;
  std::set<std::string> unknown_before_;  // subjects on which that side has nothing to say
  std::set<std::string> unknown_after_;
  std::vector<Change> changes_;
};

}  // namespace

bool differ(const Fact& one, const Fact& other) {
  const std::optional<ChangeKind> kind = kind_of_change(one, other);
  return (kind && kind != ChangeKind::not_compared) || change_of_failure(one, other);
}

std::vector<Change> compare_facts(const Facts& before, const Facts& after) {
  return Comparison(before, after).run();
}

std::string describe(const Change& change, std::string_view was) {
  const auto value = [&](const std::string& text) -> std::string {
    if (!text.empty()) return text;
    return change.kind == ChangeKind::not_compared ? "unknown" : "absent";
  };
  std::string what = change.subject;
  if (!change.items.empty()) what = fmt::format("{} in {}", join(change.items, ", "), what);
  switch (change.fact_kind) {
    case FactKind::version:
      what = what == "opencl" ? "OpenCL version" : "OpenCL C version";
      break;
    case FactKind::finding:
      what = fmt::format("finding {} ({})", change.finding, change.subject);
      break;
    case FactKind::size:
      what = "working size of " + what;
      break;
    case FactKind::ceiling:
      what = "ceiling of " + what;
      break;
    case FactKind::figure:
      what = "reported " + what;
      break;
    case FactKind::extension:
    case FactKind::feature:
      what = fmt::format("{} {}", change.probe.empty() ? name_of(change.fact_kind) : "case", what);
      break;
    case FactKind::device:
    case FactKind::property:
    case FactKind::ending:
      break;
  }
  return fmt::format("{}: {}, {} {}", what, value(change.after), was, value(change.before));
}

}  // namespace clprobe
