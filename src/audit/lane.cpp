#include "audit/lane.h"

#include <CL/cl.h>
#include <fmt/format.h>

#include <bit>
#include <functional>

#include "drivers/shortage.h"
#include "model/units.h"
#include "system/console.h"
#include "system/progress.h"
#include "system/resources.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kMuchMemory = 16 * kMiB;

Outcome card_stopped() {
  return Outcome::not_decided("trials on this card were stopped after a fault", Stop::card_fault);
}

// A pass, or a failure that the terms allow for and that left the context working.
bool keeps_worker(const Trial& trial, const Outcome& outcome, const TrialTerms& terms) {
  if (terms.past_limit || terms.spoils_context) return false;
  if (terms.expects(outcome)) return true;
  // A failed trial's memory comes back only with its worker, and the next trial may need it.
  if (!outcome.failure || outcome.context_lost || is_large(trial)) return false;
  return outcome.failure->kind == FailureKind::error ? terms.keep_after_refusal
                                                     : terms.keep_after_wrong_data;
}

// Why no kernel can be tried on the device at all; empty if one can.
std::string why_unfit(const Properties& device) {
  if (device.flag("CL_DEVICE_AVAILABLE") == false)
    return "the device says that it is not available";
  if (device.flag("CL_DEVICE_COMPILER_AVAILABLE") == false) return "the device has no compiler";
  if (device_type(device) == DeviceType::custom) return "a custom device need not run OpenCL C";
  if (device.flag("CL_DEVICE_ENDIAN_LITTLE") == (std::endian::native == std::endian::big)) {
    return "the device's byte order is not the host's";
  }
  return "";
}

}  // namespace

bool is_large(const Trial& trial) { return trial.bytes() > kMuchMemory; }

bool has_werror(std::string_view options) {
  return options.find("-Werror") != std::string_view::npos;
}

Target make_target(const Device& device, const DeviceLocation& location, Card& card,
                   const RunOptions& options) {
  const std::uint64_t available = available_host_memory();
  // Whatever the driver claims or the budget allows, a worker is ended before the host runs out.
  // A trial has a build, an allocation and a launch to wait for, and a thorough one its sweep too.
  const Timeouts timeouts{.timeout = options.timeout,
                          .runs_on_host = !needs_caution(device.properties),
                          .resident_bytes = available / 8 * 7,
                          .whole_request = 3 * kSlowFactor * options.timeout +
                                           (options.thorough ? options.probe_time : 0)};
  DeviceLocation with_memory = location;
  with_memory.device.uses_host_memory = uses_host_memory(device.properties);
  return {device,
          with_memory,
          card,
          options,
          memory_budget(device.properties, options, available),
          timeouts,
          why_unfit(device.properties)};
}

Outcome Lane::run(const Trial& trial, const std::string& label, const TrialTerms& terms) {
  const bool is_strict = has_werror(trial.program.options);
  const bool follows_strict = session_.is_open() && worker_has_used_werror_;
  Outcome outcome = run_in_worker(trial, label, terms);
  if (follows_strict && !is_strict && outcome.build_refused()) {
    session_.close();
    return run(trial, label, terms);
  }
  worker_has_used_werror_ = session_.is_open() && (follows_strict || is_strict);
  keep_record(trial, label, outcome);
  return outcome;
}

void Lane::keep_record(const Trial& trial, const std::string& label, const Outcome& outcome) {
  if (trial.steps.empty()) return;
  // A case has one label, whether it is built alone or with others.
  const std::size_t key = std::hash<std::string>()(label + trial.program.source);
  if (outcome.failure) failed_trials_.insert(key);
  if (!outcome.passed()) return;
  ++target_.card.passed_trials;
  if (failed_trials_.contains(key)) target_.card.has_been_flaky = true;
}

Outcome Lane::run_in_worker(const Trial& trial, const std::string& label, const TrialTerms& terms) {
  if (interrupted()) return Outcome::not_decided("the run was interrupted", Stop::interrupt);
  if (target_.card.stopped) return card_stopped();
  if (!target_.skip_reason.empty()) return Outcome::not_decided(target_.skip_reason, Stop::not_run);
  const std::string name = fmt::format("{} {}", target_.device.id, label);
  // Objects that earlier trials left would keep the context from ending.
  if (terms.spoils_context) session_.close();
  if (!session_.is_open()) {
    log_step(name + ": starting a worker");
    if (auto spare = spares_ != nullptr ? spares_->take() : std::nullopt)
      session_ = std::move(*spare);
  }
  Outcome outcome = session_.open();
  if (outcome.passed()) {
    outcome = run_in_turn(trial, name, terms);
  } else if (!terms.is_smoke || !outcome.failure || outcome.failure->call == "clCreateContext" ||
             host_is_short()) {
    outcome = unless_occupied(outcome);
  }
  log_step(fmt::format("{}: {}", name, describe(outcome)));
  if (!keeps_worker(trial, outcome, terms) || target_.options.fresh_workers) session_.close();
  return outcome;
}

Outcome Lane::run_in_turn(const Trial& trial, const std::string& label, const TrialTerms& terms) {
  const bool takes_turn =
      is_large(trial) || (needs_caution(target_.device.properties) && !trial.steps.empty());
  std::unique_lock turn(target_.card.turn, std::defer_lock);
  bool was_refused = false;
  const auto take_turn = [&] {
    if (!takes_turn || turn.owns_lock()) return true;
    turn.lock();
    was_refused = target_.card.stopped;
    if (!was_refused) log_step(label + ": running");
    return !was_refused;
  };
  log_step(label + (takes_turn ? ": preparing" : ": running"));
  std::variant<Outcome, Loss> result = session_.run(trial, take_turn);
  if (was_refused) return card_stopped();
  const std::uint64_t bytes = !takes_turn || turn.owns_lock() ? trial.object_bytes() : 0;
  Outcome outcome = judge(std::move(result), terms, bytes);
  if (is_large(trial) && !outcome.passed()) session_.close();  // before the next gets its turn
  return outcome;
}

Outcome Lane::judge(std::variant<Outcome, Loss> result, const TrialTerms& terms,
                    std::uint64_t bytes) {
  const Loss* loss = std::get_if<Loss>(&result);
  Outcome outcome = loss != nullptr ? loss->outcome : std::get<Outcome>(std::move(result));
  const bool is_device_fault = outcome.context_lost || (loss != nullptr && loss->on_device);
  if (is_device_fault && needs_caution(target_.device.properties) && !target_.options.beyond) {
    target_.card.stopped = true;
    outcome.stopped_card = outcome.failure.has_value();
  }
  if (!outcome.failure) return outcome;
  const bool lacks_memory = is_memory_refusal(*outcome.failure, bytes);
  if (lacks_memory) ++memory_refusals_;
  if (loss != nullptr && outcome.failure->kind == FailureKind::hang && loss->was_busy &&
      !terms.program_known) {
    return Outcome::not_decided(
        "the driver was still busy, perhaps compiling, when time ran out; --timeout gives it "
        "longer");
  }
  const bool blames_device = terms.is_smoke || (lacks_memory && !target_.timeouts.runs_on_host);
  if (outcome.failure->code == CL_OUT_OF_HOST_MEMORY && (!blames_device || host_is_short())) {
    return Outcome::not_decided("the host ran out of memory: " + describe(outcome), Stop::machine);
  }
  return outcome;
}

}  // namespace clprobe
