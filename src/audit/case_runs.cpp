#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "audit/probe_runs.h"
#include "audit/probe_trials.h"
#include "cases/case_trial.h"
#include "cases/registry.h"

namespace clprobe {
namespace {

// A row runs for a millisecond. If two in turn take much longer, and about as long as each other,
// the driver compiles their kernel at every launch. That decides only how the rest are built.
bool both_were_compiled(double seconds_before, double seconds) {
  return std::min(seconds_before, seconds) > std::max(0.15, seconds_before / 2);
}

// A shared program may take longer to compile than any of its cases does alone.
bool was_too_slow(const Outcome& shared) {
  return shared.undecided && shared.undecided->stop == Stop::none;
}

bool gave_wrong_data(const Outcome& outcome) {
  return outcome.failure && outcome.failure->kind == FailureKind::wrong_data;
}

Batch after(const Batch& batch, std::size_t index) {
  return {batch.begin() + static_cast<std::ptrdiff_t>(index) + 1, batch.end()};
}

// A group that the device allows may still be too large for one kernel.
bool group_was_too_large(const Trial& trial, const Outcome& outcome) {
  const auto* launch = trial.steps.empty() ? nullptr : std::get_if<Launch>(&trial.steps.front());
  if (launch == nullptr || launch->fit != GroupFit::exact || outcome.kernels.empty() ||
      !outcome.failure || outcome.failure->kind != FailureKind::error || outcome.stopped_card) {
    return false;
  }
  std::uint64_t items = 1;
  for (const std::uint64_t size : launch->local) items *= size;
  return items >
         std::max<std::uint64_t>(1, outcome.kernels.front().work_group_size.value_or(kNoLimit));
}

// Other programs may hold the memory that a large case asks for.
bool lacked_memory(const Trial& trial, const Outcome& outcome) {
  const std::int32_t code = outcome.failure ? outcome.failure->code.value_or(0) : 0;
  return is_large(trial) && !outcome.stopped_card &&
         (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES);
}

class BatchRunner {
 public:
  explicit BatchRunner(ProbeTrials& trials)
      : lane_(trials.lane()),
        trials_(trials),
        device_(lane_.target().device.properties),
        seed_(lane_.target().options.seed) {}

  CaseRuns take_runs() { return std::move(runs_); }

  // Records an outcome for each case.
  void run(const Batch& batch) {
    if (batch.empty()) return;
    const Case& first = *batch.front();
    if (batch.size() == 1 && !first.builtin) return record(first, run_alone(first, std::nullopt));

    const Rows rows = batch.size() == 1 ? Rows::apart : lane_.rows();
    const std::vector<Trial> trials = batch_trials(batch, device_, seed_, rows);
    const Program& program = trials.front().program;
    const std::string name = fmt::format("{} cases from {}", batch.size(), first.info.id);
    const Outcome built = trials_.run_once({program}, name, {.may_be_rejected = true});
    if (!built.passed()) return handle_failed_build(batch, program, built);

    // Failures are followed up afterwards, since a fresh worker has to build the program again.
    SharedRun shared = run_together(batch, trials);
    const std::vector<const Suspect*> only_together = follow_up_all(shared.suspects);
    if (only_together.empty()) return run(shared.untried);

    // The program itself is at fault, so the untried cases get smaller ones.
    split(shared.untried);
    for (const Suspect* suspect : only_together) {
      const bool is_explained = has_guilty_case(batch, *suspect);
      record(*suspect->each, is_explained ? suspect->alone : unexplained(*suspect));
    }
  }

 private:
  // A case that did not pass beside the others.
  struct Suspect {
    const Case* each;
    const Trial* trial;
    Outcome shared;
    bool followed_a_failure;  // in the same worker, so that its own may be a consequence
    Outcome alone;
  };

  struct SharedRun {
    std::vector<Suspect> suspects;
    Batch untried;
  };

  void handle_failed_build(const Batch& batch, const Program& program, const Outcome& built) {
    const Stop stop = built.undecided.value_or(Undecided()).stop;
    if (stop == Stop::not_run || stop == Stop::card_fault || stop == Stop::interrupt) {
      for (const Case* each : batch) record(*each, built);
      return;
    }
    if (built.build_refused() && reject_together(batch, program)) return;
    if (batch.size() > 1) return split(batch);
    record(*batch.front(), run_alone(*batch.front(), built.failure));
  }

  // Launches each case of the built program, for as long as that program serves.
  SharedRun run_together(const Batch& batch, const std::vector<Trial>& trials) {
    SharedRun run;
    double row_seconds = 0;
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const Case& each = *batch[i];
      Suspect tried{
          .each = &each, .trial = &trials[i], .followed_a_failure = trials_.worker_is_suspect()};
      const auto start = Clock::now();
      tried.shared = run_in_batch(each, trials[i]);
      const double earlier_seconds =
          std::exchange(row_seconds, each.expression.empty() ? 0 : seconds_since(start));

      const bool is_recorded = record_if_plain(tried);
      if (!is_recorded) run.suspects.push_back(std::move(tried));
      // The program went with the worker, and may itself be what killed or stalled it.
      const bool lost_program = !is_recorded && !lane_.session().is_open();
      const bool wants_rows_apart = lane_.rows() != Rows::apart &&
                                    lane_.target().timeouts.runs_on_host &&
                                    both_were_compiled(earlier_seconds, row_seconds);
      if (wants_rows_apart) lane_.rows() = Rows::apart;
      if (lost_program || wants_rows_apart) {
        run.untried = after(batch, i);
        break;
      }
    }
    return run;
  }

  // Records the case, unless it needs a fresh worker to be decided.
  bool record_if_plain(const Suspect& tried) {
    const Outcome& shared = tried.shared;
    if (shared.passed() || shared.stopped_card || shared.not_advertised()) {
      record(*tried.each, shared);
      return true;
    }
    const std::optional<Outcome> wrong = repeat_wrong_result(*tried.each, *tried.trial, shared);
    if (!wrong) return false;
    if (!tried.followed_a_failure && wrong->failure) trials_.trust_worker();
    record(*tried.each, *wrong);
    return true;
  }

  Outcome run_in_batch(const Case& each, const Trial& trial) {
    return within_budget(trial, [&] {
      return trials_.run_once(trial, each.info.id,
                              {.spoils_context = needs_own_worker(each, device_),
                               .keep_after_refusal = true,
                               .keep_after_wrong_data = true});
    });
  }

  // Returns those that work alone, and not in the program that they shared.
  //
  // A fresh worker costs as much as twenty kernels, so one that has proven a wrong result serves
  // for the next too. They go from last to first. No case is then ahead of another in both workers,
  // and so none can be why another gives the same wrong values in both.
  std::vector<const Suspect*> follow_up_all(std::vector<Suspect>& suspects) {
    std::vector<const Suspect*> only_together;
    bool has_proven_wrong_data = false;  // the present worker
    for (std::size_t left = suspects.size(); left > 0; --left) {
      Suspect& suspect = suspects[left - 1];
      const bool is_proven = has_proven_wrong_data && prove_here(suspect);
      if (!is_proven && !follow_up(suspect)) only_together.push_back(&suspect);
      has_proven_wrong_data = gave_wrong_data(suspect.alone) && lane_.session().is_open();
    }
    return only_together;
  }

  // Records the case, if alone it gives the very same wrong values in the present worker.
  bool prove_here(Suspect& suspect) {
    const Case& each = *suspect.each;
    if (!gave_wrong_data(suspect.shared) || is_large(*suspect.trial) ||
        needs_own_worker(each, device_))
      return false;
    const std::optional<Outcome> proven = trials_.confirm_here(
        case_trial(each, device_, seed_), each.info.id, *suspect.shared.failure);
    if (!proven) return false;
    suspect.alone = *proven;
    record(each, suspect.alone);
    return true;
  }

  // Records the case, unless it works alone and the fault lies with the program that it shared.
  bool follow_up(Suspect& suspect) {
    const Case& each = *suspect.each;
    const std::optional<Failure> first = suspect.shared.failure;
    suspect.alone = run_alone(each, first);
    if (!suspect.alone.passed()) {
      record(each, suspect.alone);
      return true;
    }
    if (!was_too_slow(suspect.shared)) suspect.shared = run_in_batch(each, *suspect.trial);
    if (suspect.shared.stopped_card) {
      record(each, suspect.shared);
      return true;
    }
    if (!suspect.shared.passed()) return false;
    record(each, first && !suspect.followed_a_failure ? did_not_repeat(*first) : suspect.alone);
    return true;
  }

  // If the code that all of them have is refused, none of these optional cases can build.
  bool reject_together(const Batch& batch, Program program) {
    const Case& first = *batch.front();
    if (!std::all_of(batch.begin(), batch.end(), [&](const Case* each) {
          return is_optional(*each, device_) && each->shared_source == first.shared_source;
        }))
      return false;
    program.source = first.shared_source + "__kernel void empty(__global int *out) { *out = 1; }\n";
    const Outcome outcome =
        trials_.run({program}, first.info.id + ", its shared code", {.may_be_rejected = true});
    if (!outcome.build_refused()) return false;
    for (const Case* each : batch) record(*each, outcome);
    return true;
  }

  // A built-in function's wrong result harms no worker, and may recur for every type. So it is
  // repeated in the same worker, and only the first few are also built as the one call that fails.
  // Empty if that does not show the fault, and the case must go the long way.
  std::optional<Outcome> repeat_wrong_result(const Case& each, const Trial& in_batch,
                                             const Outcome& shared) {
    constexpr int kBuiltAlone = 2;
    if (!each.builtin || !shared.failure || shared.failure->mismatches.empty()) return std::nullopt;
    const std::optional<std::uint64_t> element = shared.failure->mismatches.front().element;
    const Trial one_call = case_trial(each, device_, seed_, element);
    Outcome outcome =
        trials_.repeat(built_alone_++ < kBuiltAlone ? one_call : in_batch, each.info.id);
    if (outcome.passed()) built_alone_ = 0;
    if (!gave_wrong_data(outcome))
      return outcome.stopped_card ? std::optional(outcome) : std::nullopt;
    outcome.failure = shared.failure;
    outcome.failure->element = element;
    return outcome;
  }

  // The worker knows a built-in function's result only as "sin(a), element 70", not as "sin(2.5)".
  Failure with_calls_named(const Case& each, Failure failure) const {
    if (!each.builtin || failure.mismatches.empty()) return failure;
    const std::vector<Mismatch> calls = calls_of(each, device_, seed_);
    for (Mismatch& mismatch : failure.mismatches)
      mismatch.place = calls.at(mismatch.element.value_or(0)).place;
    failure.detail = detail_of(failure);
    return failure;
  }

  // One that fails alone may well spoil the program for the others. Its wrong values, though, do
  // not explain an error code or a crash in another kernel. Rows share theirs.
  bool has_guilty_case(const Batch& batch, const Suspect& suspect) const {
    return std::any_of(batch.begin(), batch.end(), [&](const Case* each) {
      const auto run = runs_.find(each->info.id);
      if (run == runs_.end() || !run->second.outcome.failure) return false;
      const bool shares_kernel = !each->expression.empty() && !suspect.each->expression.empty();
      return shares_kernel || gave_wrong_data(suspect.shared) ||
             !gave_wrong_data(run->second.outcome);
    });
  }

  // For a case that works alone, in a batch of which no case fails alone.
  static Outcome unexplained(const Suspect& suspect) {
    if (was_too_slow(suspect.shared)) return suspect.alone;
    if (!suspect.shared.failure) return suspect.shared;
    return Outcome::not_decided(
        fmt::format("it works alone, but not in one program with other cases ({})",
                    describe(*suspect.shared.failure)));
  }

  void split(const Batch& batch) {
    const auto middle = batch.begin() + static_cast<std::ptrdiff_t>(batch.size() / 2);
    run({batch.begin(), middle});
    run({middle, batch.end()});
  }

  // A case is charged the time since the one before it.
  double lap() { return seconds_since(std::exchange(last_, Clock::now())); }

  void record(const Case& each, Outcome outcome) {
    if (outcome.failure) outcome.failure = with_calls_named(each, *outcome.failure);
    runs_[each.info.id] = {std::move(outcome), lap()};
  }

  template <class Run>
  Outcome within_budget(const Trial& trial, const Run& run) const {
    if (trial.bytes() <= lane_.target().memory_budget) return run();
    return Outcome::not_decided("it needs more than the memory budget; --memory-budget raises it",
                                Stop::memory_budget);
  }

  Outcome did_not_repeat(const Failure& failure) {
    const bool unstable = trials_.device_is_unstable();
    return Outcome::not_decided(
        fmt::format("it failed once ({}) and then worked", describe(failure)),
        unstable ? Stop::unstable : Stop::none);
  }

  // A host case that only asks a question uses no memory, and a wrong answer harms no worker.
  // Empty if it ended in any other way.
  std::optional<Outcome> ask_in_place(Trial trial, const std::string& label) {
    std::get<HostCall>(trial.steps.front()).bytes = 0;
    Outcome outcome = trials_.repeat(trial, label);
    const bool is_wrong = gave_wrong_data(outcome);
    if (is_wrong) trials_.trust_worker();
    const bool is_answer = is_wrong || outcome.not_advertised() || outcome.stopped_card ||
                           (outcome.passed() && !trials_.worker_is_suspect());
    return is_answer ? std::optional(std::move(outcome)) : std::nullopt;
  }

  // `in_batch` is how it has just failed beside other cases, if it has.
  Outcome run_alone(const Case& each, const std::optional<Failure>& in_batch) {
    const Trial trial = case_trial(each, device_, seed_);
    const TrialTerms terms{.may_be_rejected = is_optional(each, device_),
                           .spoils_context = needs_own_worker(each, device_),
                           .keep_after_wrong_data = true,
                           .is_smoke = probe_of(each.info.id) == kSmokeProbe};
    return within_budget(trial, [&] {
      if (each.info.impact == Impact::cosmetic && !each.function.empty() && !terms.spoils_context &&
          !trials_.worker_is_suspect()) {
        if (std::optional<Outcome> answer = ask_in_place(trial, each.info.id))
          return std::move(*answer);
      }
      std::optional<Failure> first;
      if (!in_batch) {
        Outcome outcome = trials_.run(trial, each.info.id, terms);
        if (terms.is_smoke) outcome = as_control(std::move(outcome));
        if (!outcome.failure || outcome.stopped_card || terms.expects(outcome)) return outcome;
        first = outcome.failure;
      }
      const Outcome outcome =
          trials_.confirm(trial, each.info.id, terms, first ? *first : *in_batch);
      if (each.info.impact != Impact::cosmetic && lacked_memory(trial, outcome))
        return Outcome::not_decided("the device had no memory for it: " + describe(outcome),
                                    Stop::machine);
      if (group_was_too_large(trial, outcome))
        return Outcome::not_decided("the driver allows this kernel only a smaller work-group");
      return outcome.passed() && first ? did_not_repeat(*first) : outcome;
    });
  }

  Lane& lane_;
  ProbeTrials& trials_;
  const Properties& device_;
  std::uint32_t seed_;
  CaseRuns runs_;
  int built_alone_ = 0;
  Clock::time_point last_ = Clock::now();
};

}  // namespace

// A lane sees the options of a trial's own program, but not those of a host case's builds.
bool needs_own_worker(const Case& each, const Properties& device) {
  return spoils_context(each, device) || has_werror(each.own_host_code);
}

CaseRuns run_batch(const Batch& batch, ProbeTrials& trials) {
  BatchRunner runner(trials);
  runner.run(batch);
  return runner.take_runs();
}

CaseRuns run_batch(const Batch& batch, Lane& lane) {
  ProbeTrials trials(lane);
  return run_batch(batch, trials);
}

FeatureResult run_feature_probe(const FeatureProbe& probe, Lane& lane) {
  const Properties& device = lane.target().device.properties;
  std::vector<const Case*> cases;
  for (const Case& each : probe.cases) {
    if (why_unsupported(each, device).empty()) cases.push_back(&each);
  }
  CaseRuns runs;
  for (const Batch& batch : plan_batches(cases, device)) runs.merge(run_batch(batch, lane));
  return feature_result(probe, device, lane.target().options, runs);
}

}  // namespace clprobe
