#include "audit/search.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <vector>

#include "drivers/shortage.h"
#include "model/units.h"

namespace clprobe {
namespace {

// The furthest that a search may go, and what sets that.
struct Ceiling {
  std::uint64_t size = kNoLimit;
  Stop cause = Stop::none;

  void lower_to(std::uint64_t limit, Stop why) {
    if (limit < size) *this = {limit, why};
  }
};

Ceiling ceiling_of(const SearchTerms& terms) {
  Ceiling ceiling;
  ceiling.lower_to(std::min(terms.plan.cap, kNoLimit / 8), Stop::probe_cap);
  if (!terms.beyond) ceiling.lower_to(terms.plan.other_limit, Stop::other_limit);
  if (const std::uint64_t each = terms.plan.bytes_each; each > 0) {
    ceiling.lower_to(terms.memory_budget / each, Stop::memory_budget);
  }
  return ceiling;
}

std::string stop_reason(Stop cause) {
  if (cause == Stop::memory_budget)
    return "the memory budget allows no more; --memory-budget raises it";
  if (cause == Stop::other_limit)
    return "more would break another reported limit; --beyond tries it";
  return "the probe goes no further";
}

int badness(const Failure& failure) {
  return failure.died() ? 2 : failure.kind == FailureKind::wrong_data ? 1 : 0;
}

bool is_alike(const Failure& a, const Failure& b) {
  return a.kind == b.kind && a.call == b.call && a.code == b.code;
}

class Search {
 public:
  Search(const SearchTerms& terms, const Attempt& attempt, LimitResult& result)
      : terms_(terms),
        plan_(terms.plan),
        attempt_(attempt),
        result_(result),
        ceiling_(ceiling_of(terms)) {
    if (terms.reported)
      result.promised = std::min({*terms.reported, plan_.promised, plan_.other_limit});
  }

  bool run() {
    const std::uint64_t control = std::min(plan_.control, figure());
    if (control > ceiling_.size) {
      halt_ = Undecided{stop_reason(ceiling_.cause), ceiling_.cause};
    } else if (climb({control})) {
      planned_ = strides_to_figure();
      if (climb(planned_) && terms_.beyond) climb(strides_beyond());
    }
    if (fresh_failure_) settle();
    for (const std::uint64_t size : terms_.required) {
      const std::uint64_t tried = size_to_try(size);
      if (tried <= good() && passed_.contains(tried)) result_.required_sizes_held.push_back(size);
    }
    conclude();
    return !unsteady_;
  }

 private:
  std::uint64_t figure() const { return terms_.reported.value_or(kNoLimit); }
  std::uint64_t good() const { return result_.works.value_or(0); }
  std::uint64_t bad() const { return *fresh_failure_->size; }
  bool going() const { return !halt_ && !unsteady_; }

  // The figure itself is tried as it is, even where it is not a whole number of steps.
  std::uint64_t fit(std::uint64_t size) const {
    if (size != figure()) size -= size % plan_.step;
    return plan_.fit && size > 0 ? plan_.fit(size) : size;
  }

  // Empty if the trial was undecided, which halts the search.
  std::optional<Outcome> run_trial(std::uint64_t size) {
    Outcome outcome = attempt_(size);
    if (outcome.undecided) {
      halt_ = outcome.undecided;
      return std::nullopt;
    }
    ++result_.trials;
    if (outcome.failure) outcome.failure->size = size;
    if (outcome.passed()) passed_.insert(size);
    if (!outcome.stopped_card) return outcome;
    card_fault_ = outcome.failure;
    if (result_.promised) result_.promised = std::min(*result_.promised, promise_in(size, outcome));
    halt_ = Undecided{fmt::format("at {}, {}, once; the card was stopped, so it was not repeated",
                                  amount(size), describe(*card_fault_)),
                      Stop::card_fault};
    return std::nullopt;
  }

  // The least size that a trial can have and that covers `required`.
  std::uint64_t size_to_try(std::uint64_t required) const {
    const std::uint64_t size =
        std::clamp(required, std::min(plan_.control, figure()), kNoLimit / 8);
    return size > ceiling_.size || fit(size) == size ? size : next_above(fit(size));
  }

  std::uint64_t promise_in(std::uint64_t size, const Outcome& outcome) const {
    const bool told = plan_.kernel_promise && !outcome.kernels.empty() && size <= figure();
    return told ? plan_.kernel_promise(size, outcome.kernels.front()) : kNoLimit;
  }

  // Tries a size between the two ends, and moves one of them there. True if it worked.
  bool explore(std::uint64_t size) {
    const std::optional<Outcome> outcome = run_trial(size);
    if (!outcome) return false;
    if (!result_.works && result_.promised) {
      result_.promised = std::min(*result_.promised, promise_in(size, *outcome));
    }
    if (outcome->passed()) {
      result_.works = size;
    } else {
      fresh_failure_ = outcome->failure;
      if (!worst_ || badness(*fresh_failure_) >= badness(*worst_)) worst_ = fresh_failure_;
      promise_at_failure_ = promise_in(size, *outcome);
    }
    return outcome->passed();
  }

  bool climb(const std::vector<std::uint64_t>& sizes) {
    return std::all_of(sizes.begin(), sizes.end(),
                       [&](std::uint64_t size) { return size <= good() || explore(size); });
  }

  std::vector<std::uint64_t> strides_to_figure() {
    if (!terms_.reported) return {};
    const std::uint64_t promised = result_.promised.value_or(0);
    // With the figure out of reach, going past the promise would risk a fault and verify nothing.
    if (ceiling_.size < figure() && promised > 0) ceiling_.lower_to(promised, Stop::other_limit);
    const std::uint64_t target = fit(std::min(figure(), ceiling_.size));
    std::vector sizes{target};
    if (!plan_.build_each_size && (terms_.cautious || plan_.bytes_each > 0)) {
      sizes.insert(sizes.end(), {fit(target / 256), fit(target / 16), fit(target / 2)});
      if (terms_.cautious && promised < target) sizes.push_back(fit(promised));
    }
    for (const std::uint64_t size : terms_.between) {
      if (size < target && fit(size) > 0) sizes.push_back(fit(size));
    }
    for (const std::uint64_t size : terms_.required)
      sizes.push_back(std::min(size_to_try(size), target));
    std::sort(sizes.begin(), sizes.end());
    return sizes;
  }

  // Most drivers refuse the first step past their figure, which settles it in one trial.
  std::vector<std::uint64_t> strides_beyond() const {
    std::vector<std::uint64_t> sizes;
    if (good() == figure()) sizes.push_back(next_above(good()));
    for (std::uint64_t size = good(); size < ceiling_.size;) {
      size = std::min(size * 4, ceiling_.size);
      sizes.push_back(fit(size));
    }
    std::erase_if(sizes, [&](std::uint64_t size) { return size > ceiling_.size; });
    return sizes;
  }

  std::uint64_t next_above(std::uint64_t size) const {
    std::uint64_t next = size + plan_.step;
    while (fit(next) <= size) next += plan_.step;
    return fit(next);
  }

  // What other programs leave of a device's memory has no exact boundary.
  bool ends_meet() const {
    const std::uint64_t bytes = bad() * plan_.bytes_each;
    const bool lacked_memory =
        bytes > kMiB && bad() <= figure() && is_memory_refusal(*fresh_failure_, bytes);
    const std::uint64_t percent = lacked_memory ? 1 : plan_.percent;
    return fit(bad() - 1) <= good() || (bad() - good()) * 100 <= good() * percent;
  }

  // Runs the smallest failing size again. A failure is reported only once it has repeated.
  void confirm_failure() {
    const std::optional<Outcome> outcome = run_trial(bad());
    if (outcome && outcome->passed()) {
      unsteady_ = fmt::format("{} failed once ({}) and then worked", amount(bad()),
                              describe(*fresh_failure_));
      if (result_.failure && result_.failure->size == bad()) result_.failure.reset();
    } else if (outcome) {
      result_.failure = fresh_failure_;
    }
  }

  void confirm_success() {
    const std::optional<Outcome> outcome = run_trial(good());
    if (!outcome || outcome->passed()) return;
    unsteady_ = fmt::format("{} worked once and then failed ({})", amount(good()),
                            describe(*outcome->failure));
    if (good() > figure()) result_.works = figure();
  }

  // Most shortfalls are a few bytes, and most real ceilings lie on a stride or a round number.
  std::vector<std::uint64_t> likely_boundaries() const {
    const std::uint64_t just_under = fit(bad() - 1);
    const std::uint64_t a_little_under = fit(bad() - std::min(bad(), 64 * plan_.step));
    if (bad() > figure())
      return {next_above(good()), just_under, plan_.other_limit,
              next_above(std::min(plan_.other_limit, bad()))};
    const std::uint64_t promised = fit(result_.promised.value_or(0));
    return {just_under, promised, next_above(promised), a_little_under};
  }

  void settle() {
    const std::uint64_t known = plan_.known_boundary;
    if (result_.works && going() && known > good() && next_above(known) < bad() && explore(known))
      explore(next_above(known));
    confirm_failure();
    if (!result_.works || !going()) return;
    for (const std::uint64_t size : likely_boundaries()) {
      if (going() && !ends_meet() && size > good() && size < bad()) explore(fit(size));
    }
    while (going() && !ends_meet()) {
      explore(std::max(fit(good() + (bad() - good()) / 2), next_above(good())));
    }
    // A compiler answers the same each time, and may take long over it.
    const bool is_settled =
        result_.failure->size == bad() && result_.failure->call == "clBuildProgram";
    if (going() && !is_settled) confirm_success();
    const bool time_ran_out = !unsteady_ && halt_ && halt_->stop == Stop::time;
    if ((going() && !is_settled) || (time_ran_out && result_.failure->size != bad()))
      confirm_failure();
    result_.exact = going();
    if (going() || (time_ran_out && !unsteady_)) confirm_worst();
    if (going()) look_above();
  }

  // The failure may be a hole, with sizes above it that work, or that fail in their own way. Two
  // failures in a row make it a ceiling, unless they are clean refusals, which cost little.
  void look_above() {
    const Failure& boundary = *result_.failure;
    if (is_memory_refusal(boundary, bad() * plan_.bytes_each)) return;
    const std::uint64_t promised = std::min(result_.promised.value_or(0), promise_at_failure_);
    int failures_in_a_row = 0;
    for (const std::uint64_t size : std::set(planned_.begin(), planned_.end())) {
      if (size <= bad()) continue;
      if (size > promised || failures_in_a_row == 2 || !going()) return;
      const std::optional<Outcome> outcome = repeated_outcome(size);
      if (!outcome) continue;
      result_.above_failure.push_back({size, outcome->failure});
      const int its_badness = outcome->failure ? badness(*outcome->failure) : 0;
      failures_in_a_row = its_badness > 0 ? failures_in_a_row + 1 : 0;
      if (its_badness > badness(result_.worst_failure.value_or(boundary)))
        result_.worst_failure = outcome->failure;
    }
  }

  // Empty if the trial was undecided, or failed once and then worked. A failure that only carries
  // on the one at the boundary accuses the driver of nothing new, and is not run again.
  std::optional<Outcome> repeated_outcome(std::uint64_t size) {
    std::optional<Outcome> outcome = run_trial(size);
    if (!outcome || outcome->passed()) return outcome;
    if (*passed_.rbegin() < bad() && is_alike(*outcome->failure, *result_.failure)) return outcome;
    outcome = run_trial(size);
    return outcome && outcome->failure ? outcome : std::nullopt;
  }

  // A refusal at the boundary must not hide a crash or wrong data further up.
  void confirm_worst() {
    if (worst_->size > figure() || badness(*worst_) <= badness(*result_.failure)) return;
    const std::optional<Outcome> outcome = run_trial(*worst_->size);
    if (outcome && outcome->failure) result_.worst_failure = worst_;
  }

  std::string amount(std::uint64_t size) const { return quantity(size, result_.unit); }

  std::string failure_clause() const {
    const auto clause = [&](const Failure& failure) {
      return fmt::format("at {}, {}", amount(*failure.size), describe(failure));
    };
    return clause(*result_.failure) +
           (result_.worst_failure ? "; " + clause(*result_.worst_failure) : "");
  }

  void conclude() {
    if (halt_) result_.stopped_by = halt_->stop;
    if (result_.failure && result_.promised && result_.failure->size == bad()) {
      result_.promised = std::min(*result_.promised, promise_at_failure_);
    }
    // A fault that stopped the card is reported, but with no second trial it decides nothing.
    if (card_fault_ && !result_.failure) {
      result_.failure = card_fault_;
      return set(Verdict::inconclusive, halt_->reason);
    }
    if (card_fault_) result_.worst_failure = card_fault_;
    if (good() >= figure()) return conclude_reached();
    if (unsteady_ || result_.stopped_by == Stop::unstable) {
      result_.failure.reset();
      return set(Verdict::inconclusive, unsteady_ ? *unsteady_ : halt_->reason);
    }
    if (result_.failure) return conclude_failed();

    const bool out_of_budget =
        !halt_ || halt_->stop == Stop::time || halt_->stop == Stop::memory_budget;
    if (!out_of_budget || !result_.works || fresh_failure_)
      return set(Verdict::inconclusive, halt_->reason);
    if (!halt_) result_.stopped_by = ceiling_.cause;
    set(terms_.reported ? Verdict::partial : Verdict::measured,
        halt_ ? halt_->reason : stop_reason(ceiling_.cause));
  }

  void conclude_failed() {
    if (!result_.works) return set(Verdict::broken, "even " + failure_clause());
    set(terms_.reported ? Verdict::below : Verdict::measured, failure_clause());
  }

  // Whatever happened past the figure, it takes nothing from the figure.
  void conclude_reached() {
    std::string reason = "works at the reported figure";
    if (good() == figure()) {
      result_.exact = true;
    } else {
      reason = "works past the reported figure";
      if (!halt_ && !fresh_failure_) result_.stopped_by = ceiling_.cause;
    }
    if (unsteady_) reason += "; beyond it, " + *unsteady_;
    if (result_.failure) reason += "; " + failure_clause();
    set(good() == figure() ? Verdict::verified : Verdict::above, reason);
  }

  void set(Verdict verdict, std::string reason) {
    result_.verdict = verdict;
    result_.reason = std::move(reason);
  }

  const SearchTerms& terms_;
  const LimitPlan& plan_;
  const Attempt& attempt_;
  LimitResult& result_;
  Ceiling ceiling_;
  std::vector<std::uint64_t> planned_;    // the sizes on the way to the figure
  std::optional<Failure> fresh_failure_;  // at the smallest size that has failed, if only once
  std::uint64_t promise_at_failure_ = kNoLimit;
  std::optional<Failure> worst_;  // the smallest of the worst kind, if only once
  std::optional<Failure> card_fault_;
  std::set<std::uint64_t> passed_;
  std::optional<Undecided> halt_;
  std::optional<std::string> unsteady_;  // how a result did not repeat
};

}  // namespace

bool search_limit(const SearchTerms& terms, const Attempt& attempt, LimitResult& result) {
  return Search(terms, attempt, result).run();
}

}  // namespace clprobe
