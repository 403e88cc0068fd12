#include "drivers/worker.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "drivers/shortage.h"
#include "model/text.h"
#include "model/units.h"
#include "system/console.h"
#include "worker/serve.h"

namespace clprobe {
namespace {

constexpr Seconds kTick{0.05};
constexpr std::size_t kLogBytes = 2000;

// Decides when a call has taken too long. Time counts only while we watch, so that a suspended
// machine or a stopped job does not look like a hang.
class Stopwatch {
 public:
  // For the next call of the same request.
  void restart() {
    earlier_seconds_ += seconds_;
    seconds_ = sampled_at_ = cpu_seconds_ = stopped_seconds_ = 0;
    cpu_at_start_ = HUGE_VAL;
    busy_ = false;
  }
  // Time that has just passed, in which the worker waited for us.
  void leave_out(Clock::duration time) { last_ += time; }
  double seconds() const { return seconds_; }
  double whole_seconds() const { return earlier_seconds_ + seconds_; }
  // For which someone has suspended the worker.
  double stopped_seconds() const { return stopped_seconds_; }
  bool busy() const { return busy_; }

  // Some drivers compile a kernel at its launch, and a loaded machine slows everything. So a call
  // goes on past the timeout, up to a build's allowance, for as long as the worker is working.
  // Waiting for a GPU is the exception: drivers spin while they wait.
  bool ran_out(Phase phase, const Timeouts& timeouts, const ChildProcess& process) {
    const auto now = Clock::now();
    const Seconds passed = std::min<Seconds>(now - last_, 10 * kTick);
    (passed >= kTick && process.usage().stopped ? stopped_seconds_ : seconds_) += passed.count();
    last_ = now;
    if (seconds_ >= timeouts.timeout * kSlowFactor) return true;
    if (phase == Phase::set_up) return false;
    if (phase >= Phase::wait && !timeouts.runs_on_host) return seconds_ >= timeouts.timeout;
    if (phase == Phase::rerun && has_spun(timeouts.timeout / 5, process)) return true;

    const double half = timeouts.timeout / 2;
    if (seconds_ < sampled_at_ + half) return false;
    const ProcessUsage usage = process.usage();
    const bool first_sample = sampled_at_ == 0;
    busy_ = usage.cpu_seconds - cpu_seconds_ > 0.02 * half || usage.runnable;
    cpu_seconds_ = usage.cpu_seconds;
    sampled_at_ = seconds_;
    return !first_sample && !busy_;
  }

 private:
  // For that long both by the clock and on the processor, which no load on the machine can cause.
  bool has_spun(double seconds, const ChildProcess& process) {
    const double used = process.usage().cpu_seconds;
    cpu_at_start_ = std::min(cpu_at_start_, used);
    return seconds_ >= seconds && used - cpu_at_start_ >= seconds;
  }

  Clock::time_point last_ = Clock::now();
  double earlier_seconds_ = 0;
  double seconds_ = 0;
  double stopped_seconds_ = 0;
  double sampled_at_ = 0;
  double cpu_seconds_ = 0;
  double cpu_at_start_ = HUGE_VAL;
  bool busy_ = false;
};

}  // namespace

Worker::Worker(const EnvironmentChanges& environment) {
  try {
    process_.emplace(kWorkerArgument, environment);
  } catch (const std::system_error& error) {
    start_error_ = error.what();
  }
}

std::variant<Message, Loss> Worker::exchange(const Request& request, const Calling& doing,
                                             const Timeouts& timeouts, const TurnTaker& take_turn) {
  calling_ = doing;
  kernels_.clear();
  if (!process_) return undecided("no worker could be started: " + start_error_);
  process_->clear_output();
  process_->send(to_line(request));

  Stopwatch stopwatch;
  for (auto weighed = Clock::now();;) {
    while (const auto line = reader_.next_line()) {
      std::optional<Message> message = parse_message(*line);
      if (!message) return crashed("it garbled the worker's messages");
      stopwatch.restart();
      if (auto* calling = std::get_if<Calling>(&*message)) {
        calling_ = std::move(*calling);
      } else if (auto* facts = std::get_if<KernelFacts>(&*message)) {
        kernels_.push_back(std::move(*facts));
      } else if (std::holds_alternative<AwaitingTurn>(*message)) {
        const auto asked = Clock::now();
        if (take_turn && !take_turn()) return undecided("its turn never came");
        stopwatch.leave_out(Clock::now() - asked);
        process_->send(kYourTurn);
      } else if (auto* outcome = std::get_if<Outcome>(&*message)) {
        outcome->kernels.insert(outcome->kernels.begin(), kernels_.begin(), kernels_.end());
        for (KernelFacts& kernel : outcome->kernels) {
          if (!kernel.failure) continue;
          const std::string printed = tail(process_->output(), kLogBytes);
          std::string& log = kernel.failure->log;
          log = printed.find(trim(log)) == std::string::npos ? printed + "\n" + log : printed;
        }
        if (!outcome->failure) return *message;
        std::string& log = outcome->failure->log;
        log = trim(log).empty() ? tail(process_->output(), kLogBytes) : log.substr(0, kLogBytes);
        if (const auto shortage = shortage_behind(*outcome->failure)) return undecided(*shortage);
        return *message;
      } else {
        return *message;
      }
    }
    if (process_->end()) return ended(*process_->end());
    if (interrupted()) return undecided("the run was interrupted", Stop::interrupt);
    if (timeouts.unwanted.stop_requested()) return undecided("the worker was no longer needed");
    if (stopwatch.ran_out(calling_.phase, timeouts, *process_)) {
      return stalled(stopwatch.seconds(), stopwatch.busy());
    }
    if (stopwatch.stopped_seconds() >= timeouts.timeout)
      return undecided("the worker was stopped from outside in " + calling_.call);
    if (timeouts.whole_request > 0 && stopwatch.whole_seconds() >= timeouts.whole_request) {
      return undecided(fmt::format("one trial took over {:.3g} s; --timeout gives it longer",
                                   timeouts.whole_request),
                       Stop::time);
    }
    if (timeouts.resident_bytes > 0 && Clock::now() - weighed >= kTick) {
      weighed = Clock::now();
      if (process_->usage().resident_bytes > timeouts.resident_bytes) {
        return undecided(fmt::format("the driver took over {} of the host's memory",
                                     scaled_bytes(timeouts.resident_bytes)),
                         Stop::memory_budget);
      }
    }
    reader_.feed(process_->exchange(kTick));
  }
}

Loss Worker::unexpected(const Message& message) const {
  const auto* outcome = std::get_if<Outcome>(&message);
  if (outcome != nullptr && !outcome->passed()) return {*outcome};
  return crashed("it garbled the worker's messages");
}

Loss Worker::crashed(const std::string& how) const {
  const Failure failure{.kind = FailureKind::crash,
                        .call = calling_.call,
                        .detail = how,
                        .log = tail(process_->output(), kLogBytes)};
  Loss loss{{.failure = failure, .kernels = kernels_}, calling_.phase >= Phase::launch};
  if (!calling_.kernel.empty())
    loss.outcome.kernels.push_back({.name = calling_.kernel, .failure = failure});
  return loss;
}

Loss Worker::ended(const ProcessEnd& end) const {
  if (end.from_outside) {
    return undecided(
        fmt::format("the worker was killed from outside ({}) in {}", end.how, calling_.call));
  }
  Loss loss = crashed(end.how);
  if (const auto shortage = shortage_behind(*loss.outcome.failure)) return undecided(*shortage);
  return loss;
}

Loss Worker::stalled(double seconds, bool busy) const {
  if (calling_.phase == Phase::set_up) {
    Loss loss = undecided(
        fmt::format("{} took over {:.3g} s; --timeout gives it longer", calling_.call, seconds),
        Stop::none);
    loss.on_device = calling_.call.starts_with("clEnqueue") || calling_.call == "clFinish";
    return loss;
  }
  const bool is_rerun = calling_.phase == Phase::rerun;
  Loss loss = crashed(is_rerun ? "the kernel does not end"
                      : busy   ? "still busy at twelve times the timeout"
                               : "no answer within the timeout");
  loss.outcome.failure->kind = FailureKind::hang;
  loss.was_busy = busy && !is_rerun;
  return loss;
}

Loss Worker::undecided(std::string reason, Stop stop) const {
  return {Outcome::not_decided(std::move(reason), stop)};
}

std::string describe(const Outcome& outcome) {
  if (outcome.undecided) return outcome.undecided->reason;
  return outcome.failure ? describe(*outcome.failure) : "it passed";
}

}  // namespace clprobe
