#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <variant>

#include "clprobe/outcome.h"
#include "system/process.h"
#include "worker/protocol.h"

namespace clprobe {

// How long a worker may take, and how much it may hold.
struct Timeouts {
  // For a query or a launch. A build or an allocation gets kSlowFactor times that.
  double timeout = 10;
  // Kernels run on the host's processors, where a busy worker may be compiling or merely slowed.
  bool runs_on_host = true;
  std::uint64_t resident_bytes = 0;  // the worker is killed past this; zero for no limit
  double whole_request = 0;          // seconds for all of its calls together; zero for no limit
  std::stop_token unwanted;          // asks to stop waiting
};

inline constexpr double kSlowFactor = 12;

// How a request ended without its reply. `outcome` has a crash or a hang, or is undecided.
struct Loss {
  Outcome outcome;
  bool on_device = false;  // it crashed or stalled with work of ours on the device
  bool was_busy = false;   // a hang in which the worker kept using the processor
};

// Called when a trial is ready to use the device, and returns when it may. False ends the worker.
using TurnTaker = std::function<bool()>;

// One worker process, from the supervisor's side. After a Loss it is of no more use.
class Worker {
 public:
  explicit Worker(const EnvironmentChanges& environment);

  // `doing` is what to blame if the worker dies before it announces a call of its own.
  template <class Reply>
  std::variant<Reply, Loss> ask(const Request& request, const Calling& doing,
                                const Timeouts& timeouts, const TurnTaker& take_turn = {}) {
    std::variant<Message, Loss> result = exchange(request, doing, timeouts, take_turn);
    if (auto* loss = std::get_if<Loss>(&result)) return std::move(*loss);
    auto& message = std::get<Message>(result);
    if (auto* reply = std::get_if<Reply>(&message)) return std::move(*reply);
    return unexpected(message);
  }

  // The last few kilobytes that it printed during the latest request.
  std::string output() const { return process_ ? process_->output() : ""; }

 private:
  std::variant<Message, Loss> exchange(const Request& request, const Calling& doing,
                                       const Timeouts& timeouts, const TurnTaker& take_turn);
  Loss unexpected(const Message& message) const;
  Loss crashed(const std::string& how) const;
  Loss ended(const ProcessEnd& end) const;
  Loss stalled(double seconds, bool busy) const;
  Loss undecided(std::string reason, Stop stop = Stop::machine) const;

  std::optional<ChildProcess> process_;
  std::string start_error_;
  LineReader reader_;
  Calling calling_;
  std::vector<KernelFacts> kernels_;
};

// The crash, the hang or the reason, as a clause.
std::string describe(const Outcome& outcome);

}  // namespace clprobe
