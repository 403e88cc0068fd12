#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>

#include "audit/card.h"
#include "audit/spares.h"
#include "cases/batches.h"
#include "clprobe/options.h"
#include "clprobe/outcome.h"
#include "clprobe/report.h"
#include "drivers/session.h"

namespace clprobe {

// What every lane of one device has in common.
struct Target {
  const Device& device;
  DeviceLocation location;
  Card& card;
  const RunOptions& options;
  std::uint64_t memory_budget = 0;
  Timeouts timeouts;
  std::string skip_reason;  // if set, no trial is run
  bool smoke_passed = false;
};

// Sizes up the device and the host as they are now.
Target make_target(const Device& device, const DeviceLocation& location, Card& card,
                   const RunOptions& options);

// Whether it takes so much memory that it runs alone on its device.
bool is_large(const Trial& trial);

// NVIDIA's compiler, once it has been given -Werror, keeps it for the rest of the process.
bool has_werror(std::string_view options);

struct TrialTerms {
  // The same program has already run on this device, so a stall cannot be its compilation.
  bool program_known = false;
  // Keep the worker even if the program does not build: that was the question.
  bool may_be_rejected = false;
  // The trial may leave the driver damaged even if it passes.
  bool past_limit = false;
  // It leaves its context in a state that nothing else may rely on, so it has a worker to itself.
  bool spoils_context = false;
  // Keep the worker after an error code that left its context working. See ProbeTrials.
  bool keep_after_refusal = false;
  // Keep it after wrong data too. A new context can take longer than all of a batch.
  bool keep_after_wrong_data = false;
  // The plainest kernel: no size of its own can be why the driver lacks resources for it.
  bool is_smoke = false;

  bool expects(const Outcome& outcome) const {
    return outcome.passed() || outcome.not_advertised() ||
           (may_be_rejected && outcome.build_refused());
  }
};

// Runs trials on one device, one after another, by the rules that protect the machine and the
// verdicts. A device may have several lanes, each with its own worker, so that builds overlap and
// a crash in one cannot be blamed on another's probe.
class Lane {
 public:
  explicit Lane(const Target& target, Spares* spares = nullptr)
      : target_(target), spares_(spares), session_(target.location, target.timeouts) {}

  const Target& target() const { return target_; }
  DeviceSession& session() { return session_; }
  // No other lane works on its device meanwhile, whether to save memory or to rule out
  // interference.
  bool is_alone() const { return spares_ == nullptr; }
  // How many of its trials the device has had no memory for.
  std::size_t memory_refusals() const { return memory_refusals_; }
  // How batches should lay out their rows, as far as this lane has seen.
  Rows& rows() { return rows_; }

  // `label` names the trial in the verbose log. A build is never refused for an earlier one's
  // -Werror: where it might have been, it is repeated in a fresh worker.
  Outcome run(const Trial& trial, const std::string& label, const TrialTerms& terms = {});

 private:
  Outcome run_in_worker(const Trial& trial, const std::string& label, const TrialTerms& terms);
  Outcome run_in_turn(const Trial& trial, const std::string& label, const TrialTerms& terms);
  void keep_record(const Trial& trial, const std::string& label, const Outcome& outcome);
  Outcome judge(std::variant<Outcome, Loss> result, const TrialTerms& terms, std::uint64_t bytes);

  const Target& target_;
  Spares* spares_;
  DeviceSession session_;
  std::size_t memory_refusals_ = 0;
  bool worker_has_used_werror_ = false;
  std::set<std::size_t> failed_trials_;  // as hashes
  Rows rows_ = Rows::in_one_kernel;
};

}  // namespace clprobe
