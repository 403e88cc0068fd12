#include "compare/changes.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "compare/figures.h"
#include "model/text.h"
#include "model/units.h"

namespace clprobe {
namespace {

std::vector<std::string> items_only_in(const Trait& one, const Trait& other) {
  std::vector<std::string> only;
  std::set_difference(one.items->begin(), one.items->end(), other.items->begin(),
                      other.items->end(), std::back_inserter(only));
  return only;
}

class Comparison {
 public:
  Comparison(const Profile& before, const Profile& after) {
    for (const Trait* trait : before) sides_[trait->key()].first = trait;
    for (const Trait* trait : after) sides_[trait->key()].second = trait;
  }

  // Keys sort by aspect, so sizes come before figures, and both before findings.
  std::vector<Change> run() && {
    for (const auto& [key, sides] : sides_) {
      if (is_case(sides)) compare_case(sides.first, sides.second);
    }
    for (Change& change : std::exchange(changes_, {}))
      of_cases_[change.probe].push_back(std::move(change));
    for (const auto& [key, sides] : sides_) {
      const auto [before, after] = sides;
      if (is_case(sides)) continue;
      if (std::get<0>(key) == Aspect::finding) {
        compare_findings(before, after);
      } else if (before == nullptr || after == nullptr) {
        note_absence(before, after);
      } else if (before->items && after->items) {
        compare_sets(*before, *after);
      } else if (before->aspect == Aspect::feature && before->revision && after->revision) {
        compare_feature(*before, *after);
      } else {
        compare_values(*before, *after);
      }
    }
    return std::move(changes_);
  }

 private:
  using Sides = std::pair<const Trait*, const Trait*>;

  static bool is_case(const Sides& sides) {
    return !(sides.first != nullptr ? sides.first : sides.second)->probe.empty();
  }

  void add(ChangeKind kind, const Trait* before, const Trait* after) {
    const auto text = [](const Trait* trait) -> std::string {
      return trait == nullptr ? "" : trait->items ? "listed" : trait->text;
    };
    const Trait& either = before != nullptr ? *before : *after;
    changes_.push_back({kind,
                        either.aspect,
                        either.subject,
                        either.finding,
                        text(before),
                        text(after),
                        {},
                        either.probe});
  }

  void note_absence(const Trait* before, const Trait* after) {
    const Trait& known = before != nullptr ? *before : *after;
    (before != nullptr ? unknown_after_ : unknown_before_).insert(known.subject);
    if (known.revision || known.aspect == Aspect::version || known.aspect == Aspect::extension) {
      add(ChangeKind::not_compared, before, after);
    }
  }

  void compare_sets(const Trait& before, const Trait& after) {
    const std::vector<std::string> lost = items_only_in(before, after);
    const std::vector<std::string> gained = items_only_in(after, before);
    if (before.aspect != Aspect::property) {
      for (const std::string& item : lost) {
        changes_.push_back({ChangeKind::loss, before.aspect, item, "", "listed", ""});
      }
      for (const std::string& item : gained) {
        changes_.push_back({ChangeKind::gain, before.aspect, item, "", "", "listed"});
      }
      return;
    }
    if (!lost.empty()) {
      changes_.push_back(
          {ChangeKind::other, before.aspect, before.subject, "", "listed", "", lost});
    }
    if (!gained.empty()) {
      changes_.push_back(
          {ChangeKind::other, before.aspect, before.subject, "", "", "listed", gained});
    }
  }

  void compare_case(const Trait* before, const Trait* after) {
    if (before == nullptr || after == nullptr) return note_absence(before, after);
    compare_values(*before, *after);
  }

  // Where the two sides ran different cases, the probe has changed only if one of the others has.
  void compare_feature(const Trait& before, const Trait& after) {
    const std::vector<Change>& cases = of_cases_[before.subject];
    const auto uncompared = static_cast<std::size_t>(std::count_if(
        cases.begin(), cases.end(),
        [](const Change& change) { return change.kind == ChangeKind::not_compared; }));
    const bool alike = uncompared == 0;
    if (alike || uncompared < cases.size()) {
      const std::size_t first = changes_.size();
      compare_values(before, after);
      const auto agrees = [&](const Change& change) { return change.kind == changes_.back().kind; };
      if (!alike && changes_.size() > first && changes_.back().matters() &&
          std::none_of(cases.begin(), cases.end(), agrees)) {
        changes_.pop_back();
        pass_over(before, after);
      }
    } else if (before.text != after.text) {
      pass_over(before, after);
    }
    // That a probe was undecided says it of all its cases.
    std::copy_if(
        cases.begin(), cases.end(), std::back_inserter(changes_), [&](const Change& change) {
          return change.kind != ChangeKind::not_compared || (before.bounds && after.bounds);
        });
  }

  void pass_over(const Trait& before, const Trait& after) {
    add(ChangeKind::not_compared, &before, &after);
    unknown_before_.insert(before.subject);
    unknown_after_.insert(before.subject);
  }

  void compare_values(const Trait& before, const Trait& after) {
    const bool drifts = before.drifts || after.drifts;
    if (after.bounds && lies_under(after.bounds->most, before.works, drifts)) {
      add(ChangeKind::loss, &before, &after);
      changes_.back().before = "at least " + quantity(before.works, before.unit);
    } else if (before.bounds && lies_under(before.bounds->most, after.works, drifts)) {
      add(ChangeKind::gain, &before, &after);
      changes_.back().after = "at least " + quantity(after.works, after.unit);
    } else if (before.bounds && after.bounds) {
      compare_bounds(before, after);
    } else if (before.text != after.text && before.revision) {
      if (before.text == name_of(Verdict::inconclusive)) unknown_before_.insert(before.subject);
      if (after.text == name_of(Verdict::inconclusive)) unknown_after_.insert(before.subject);
      add(ChangeKind::not_compared, &before, &after);
    } else if (before.text != after.text) {
      // A program that asks for a GPU no longer finds one that has become another type.
      add(before.aspect == Aspect::device ? ChangeKind::loss : ChangeKind::other, &before, &after);
    }
  }

  void compare_bounds(const Trait& before, const Trait& after) {
    if (before.aspect == Aspect::size) probed_figures_.insert(before.figure);
    // Where probes saw what works, a change in the claim alone gains or loses nothing.
    const bool ranks =
        before.aspect != Aspect::property &&
        !(before.aspect == Aspect::figure && probed_figures_.contains(before.subject));
    const bool drifts = before.drifts || after.drifts;
    if (lies_under(after.bounds->most, before.bounds->least, drifts)) {
      add(ranks ? ChangeKind::loss : ChangeKind::other, &before, &after);
    } else if (lies_under(before.bounds->most, after.bounds->least, drifts)) {
      add(ranks ? ChangeKind::gain : ChangeKind::other, &before, &after);
    } else if ((before.aspect == Aspect::feature ||
                (before.bounds->most == 0 && after.bounds->most == 0)) &&
               before.text != after.text) {
      add(ChangeKind::other, &before, &after);
    }
  }

  void compare_findings(const Trait* before, const Trait* after) {
    if (before != nullptr && after != nullptr) {
      // Probing a figure changes how severe its finding is; the probe's own result tells the rest.
      if (before->text != after->text) {
        const bool worse = after->bounds < before->bounds;
        const bool of_probe = sides_.contains({Aspect::size, before->subject, ""}) ||
                              sides_.contains({Aspect::feature, before->subject, ""});
        add(!of_probe ? ChangeKind::other
            : worse   ? ChangeKind::loss
                      : ChangeKind::gain,
            before, after);
      }
      return;
    }
    const Trait& found = before != nullptr ? *before : *after;
    if ((before != nullptr ? unknown_after_ : unknown_before_).contains(found.subject)) return;
    const ChangeKind kind = before != nullptr ? ChangeKind::gain : ChangeKind::loss;
    add(found.text == name_of(Severity::note) ? ChangeKind::other : kind, before, after);
  }

  using Key = std::tuple<Aspect, std::string_view, std::string_view>;
  std::map<Key, Sides> sides_;
  std::map<std::string, std::vector<Change>> of_cases_;  // by probe
  std::set<std::string_view> unknown_before_;  // subjects on which that side has nothing to say
  std::set<std::string_view> unknown_after_;
  std::set<std::string_view> probed_figures_;
  std::vector<Change> changes_;
};

}  // namespace

std::vector<Change> compare_profiles(const Profile& before, const Profile& after) {
  return Comparison(before, after).run();
}

std::string describe(const Change& change, std::string_view was) {
  const auto value = [&](const std::string& text) -> std::string {
    if (!text.empty()) return text;
    return change.kind == ChangeKind::not_compared ? "unknown" : "absent";
  };
  std::string what = change.subject;
  if (!change.items.empty()) what = fmt::format("{} in {}", join(change.items, ", "), what);
  switch (change.aspect) {
    case Aspect::version:
      what = "OpenCL version";
      break;
    case Aspect::finding:
      what = fmt::format("finding {} ({})", change.finding, change.subject);
      break;
    case Aspect::size:
      what = "working size of " + what;
      break;
    case Aspect::ceiling:
      what = "ceiling of " + what;
      break;
    case Aspect::figure:
      what = "reported " + what;
      break;
    case Aspect::extension:
    case Aspect::feature:
      what = fmt::format("{} {}", change.probe.empty() ? name_of(change.aspect) : "case", what);
      break;
    case Aspect::device:
    case Aspect::property:
      break;
  }
  return fmt::format("{}: {}, {} {}", what, value(change.after), was, value(change.before));
}

}  // namespace clprobe
