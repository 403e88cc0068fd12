#include "fuzz/fuzz.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>

#include "audit/audit.h"
#include "audit/device_audit.h"
#include "audit/probe_runs.h"
#include "cases/case_trial.h"
#include "cases/computed.h"
#include "cases/registry.h"
#include "drivers/inventory.h"
#include "fuzz/faults.h"
#include "generator/generator.h"
#include "model/lists.h"
#include "model/units.h"
#include "system/console.h"
#include "system/files.h"
#include "system/parallel.h"
#include "system/progress.h"
#include "system/resources.h"

namespace clprobe {
namespace {

// A worker keeps every program that it has built, and its driver's cache grows as well.
constexpr std::uint64_t kKernelsPerWorker = 1024;

// A common fault would take all the time, so a reduction ends once it resembles a known one. Some
// go on all the same, or that fault could hide another for ever.
constexpr std::uint64_t kFullReductionEvery = 8;

class DeviceFuzz {
 public:
  DeviceFuzz(Target target, const FuzzTerms& terms, ProgressLine& progress)
      : target_(std::move(target)), terms_(terms), progress_(progress), faults_(terms.folder) {
    const WorkerVariables light = light_contexts();
    target_.location.route.environment.insert(light.begin(), light.end());
    // A kernel that never ends must not hold its lane for as long as the slowest build may take.
    target_.timeouts.whole_request = 3 * target_.timeouts.timeout;
  }

  FuzzedDevice run(Device& device) {
    const auto start = Clock::now();
    {
      Lane lane(target_);
      device.features.push_back(run_feature_probe(*find_feature_probe(kSmokeProbe), lane));
    }
    target_.smoke_passed = device.features.back().result == Support::works;
    if (target_.smoke_passed) {
      const std::jthread timer([&](const std::stop_token& done) { keep_time(start, done); });
      const std::size_t lanes =
          std::min<std::size_t>(usable_cores(), workers_that_fit(device.properties));
      in_parallel(lanes, lanes, [&](std::size_t /*index*/) { run_lane(); });
    }
    FuzzedDevice fuzzed{device.id, passed_, failed_, undecided_, seconds_since(start)};
    faults_.report_to(fuzzed, device);
    return fuzzed;
  }

 private:
  void keep_time(Clock::time_point start, const std::stop_token& done) {
    for (int counted = 0; pause_unless(done, std::chrono::milliseconds(100));) {
      const double seconds = seconds_since(start);
      if (seconds >= terms_.seconds) time_is_up_.request_stop();
      for (; counted + 1 <= std::min(seconds, terms_.seconds); ++counted) progress_.count_one();
      progress_.show(fmt::format("{}: {}, {} failed, {}{}", target_.device.id,
                                 quantity(passed_ + failed_ + undecided_, "kernels"),
                                 failed_.load(), quantity(faults_.size(), "faults"),
                                 is_late() ? "; ending the last reductions" : ""));
    }
  }

  bool is_late() const { return time_is_up_.stop_requested(); }
  bool must_stop() const { return interrupted() || target_.card.stopped; }

  void run_lane() {
    for (bool goes_on = true; goes_on;) {
      const TemporaryFolder caches;
      Target target = target_;
      keep_caches_in(caches.path(), target);
      Lane lane(target);
      for (std::uint64_t built = 0; goes_on && built < kKernelsPerWorker; built += terms_.batch) {
        // Some devices take one context at a time, and leave the other lanes none.
        goes_on =
            !is_late() && !must_stop() && lane.session().open(time_is_up_.get_token()).passed();
        const std::optional<std::vector<Case>> cases = goes_on ? next_cases() : std::nullopt;
        goes_on = cases.has_value();
        if (cases) follow_up(try_cases(*cases, lane), lane);
      }
    }
  }

  // Those of the next few kernels that the device can run. Empty once there are no more.
  std::optional<std::vector<Case>> next_cases() {
    const std::uint64_t first = next_.fetch_add(terms_.batch);
    const std::uint64_t end = std::min(first + terms_.batch, terms_.kernels);
    if (first >= end) return std::nullopt;
    std::vector<Case> cases;
    for (std::uint64_t number = first; number < end; ++number) {
      Case each = with_arguments(
          generated_case(tree::generate(target_.options.seed, static_cast<std::uint32_t>(number))),
          0);
      if (why_unsupported(each, target_.device.properties).empty())
        cases.push_back(std::move(each));
    }
    return cases;
  }

  // Returns those that failed.
  std::vector<FailingKernel> try_cases(const std::vector<Case>& cases, Lane& lane) {
    const Batch pointers = transformed(cases, [](const Case& each) { return &each; });
    std::vector<FailingKernel> suspects;
    for (const Batch& batch : plan_batches(pointers, target_.device.properties, kNoLimit))
      try_batch(batch, lane, suspects);
    return suspects;
  }

  void try_batch(const Batch& batch, Lane& lane, std::vector<FailingKernel>& suspects) {
    const std::vector<Trial> trials =
        batch_trials(batch, target_.device.properties, 0, Rows::apart);
    if (batch.size() > 1 &&
        !lane.run({trials.front().program}, "a program of random kernels", kKeepWorker).passed()) {
      for (const Case* each : batch) try_batch({each}, lane, suspects);
      return;
    }
    for (std::size_t i = 0; i < batch.size() && !is_late() && !must_stop(); ++i) {
      Outcome outcome = lane.run(trials[i], batch[i]->info.id, kKeepWorker);
      if (outcome.passed()) {
        ++passed_;
      } else if (outcome.failure) {
        ++failed_;
        suspects.push_back({*batch[i], std::move(outcome)});
      } else if (!must_stop()) {
        ++undecided_;
      }
    }
  }

  // The shortest first, since they are the quickest to reduce.
  void follow_up(std::vector<FailingKernel> suspects, Lane& lane) {
    std::ranges::sort(suspects, {},
                      [](const FailingKernel& each) { return each.generated.own_source.size(); });
    for (const FailingKernel& suspect : suspects) {
      if (suspect.outcome.stopped_card) {
        faults_.add(suspect, lane);
      } else if (!must_stop() && (!is_late() || faults_.size() == 0)) {
        // However late it is, a run must not end with nothing to show for a failure.
        reduce(suspect, lane);
      }
    }
  }

  void reduce(const FailingKernel& suspect, Lane& lane) {
    const bool goes_to_end = ++reductions_ % kFullReductionEvery == 0;
    const auto will_do = [&](const tree::RandomKernel& kernel) {
      return (!goes_to_end && faults_.resembles_known(suspect.outcome.failure->kind, kernel)) ||
             (is_late() && tree::is_short(kernel));
    };
    std::vector<FailingKernel> steps = reduction_steps(lane, suspect.generated, will_do);
    if (!steps.empty() && faults_.count_if_known(steps.back())) return;
    if (const std::optional<FailingKernel> smallest = proven(lane, std::move(steps))) {
      faults_.add(*smallest, lane);
    } else {
      --failed_;
      ++undecided_;
    }
  }

  Target target_;
  const FuzzTerms& terms_;
  ProgressLine& progress_;
  FaultCollection faults_;
  std::stop_source time_is_up_;
  std::atomic<std::uint64_t> next_ = 0;  // the number of the next kernel
  std::atomic<std::uint64_t> reductions_ = 0;
  std::atomic<std::uint64_t> passed_ = 0;
  std::atomic<std::uint64_t> failed_ = 0;
  std::atomic<std::uint64_t> undecided_ = 0;
};

}  // namespace

// Compiling takes all the cores, so the devices take turns.
Report run_fuzz(const RunOptions& options, const FuzzTerms& terms) {
  Inventory inventory = list_devices(options);
  std::vector<Card> cards(inventory.report.devices().size());
  FuzzTerms share = terms;
  share.seconds /= static_cast<double>(std::max<std::size_t>(1, cards.size()));
  ProgressLine progress(static_cast<std::size_t>(std::ceil(terms.seconds)));
  Fuzz& fuzz = inventory.report.fuzz.emplace();
  for (const std::vector<Slot>& queue : device_queues(inventory.report)) {
    for (const auto& [device, card] : queue) {
      if (interrupted()) break;
      Target target =
          make_target(*device, inventory.locations.at(device->id), cards[card], options);
      fuzz.devices.push_back(DeviceFuzz(std::move(target), share, progress).run(*device));
    }
  }
  return finish_report(std::move(inventory.report));
}

}  // namespace clprobe
