#include "interposer/gate.h"

#include <algorithm>
#include <thread>

#include "interposer/queries.h"

namespace clprobe::interposer {
namespace {

using PollClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kLongestWait{60};
// One that runs for longer may be waiting for a lock that the launching thread holds.
constexpr std::chrono::seconds kLongestCallback{1};

constexpr const char* kMetOtherThread =
    "another thread enqueued a command while it was being saved";
constexpr const char* kMetUserEvent = "it was launched while a command waited for a user event";

// The passes and the callbacks that this thread is in.
[[gnu::tls_model("initial-exec")]] thread_local int nesting = 0;

}  // namespace

cl_int status_of(cl_event event) {
  return value_of<cl_int>(CL_INVALID_EVENT, REAL(clGetEventInfo), event,
                          CL_EVENT_COMMAND_EXECUTION_STATUS);
}

bool poll(std::chrono::milliseconds longest, const std::function<bool()>& is_done) {
  constexpr PollClock::duration kLongestPause = std::chrono::milliseconds(2);
  const PollClock::time_point start = PollClock::now();
  while (!is_done()) {
    const PollClock::duration waited = PollClock::now() - start;
    if (waited > longest) return false;
    std::this_thread::sleep_for(std::min(waited / 8, kLongestPause));
  }
  return true;
}

Gate::Pass::Pass(Gate& gate) : gate_(gate) {
  const bool may_wait = ++nesting == 1;
  ++gate_.calls_;
  while (gate_.state_ == State::closed) {
    --gate_.calls_;
    if (!may_wait || !poll(kLongestWait, [&] { return gate_.state_ != State::closed; })) {
      State closed = State::closed;
      gate_.state_.compare_exchange_strong(closed, State::spoiled);
    }
    ++gate_.calls_;
  }
}

Gate::Pass::~Pass() {
  --gate_.calls_;
  --nesting;
}

// Whoever has closed the gate first must not wait for this call.
Gate::Closure::Closure(Gate& gate) : gate_(gate) {
  --gate_.calls_;
  const bool has_closed = poll(kLongestWait, [&] {
    State open = State::open;
    return gate_.state_.compare_exchange_strong(open, State::closed);
  });
  ++gate_.calls_;
  if (has_closed) return;
  State closed = State::closed;
  gate_.state_.compare_exchange_strong(closed, State::spoiled);
  throw Unsaved{kMetOtherThread};
}

Gate::Callback::Callback(Gate& gate) : gate_(gate) {
  ++nesting;
  ++gate_.callbacks_;
}

Gate::Callback::~Callback() {
  --gate_.callbacks_;
  --nesting;
}

const char* Gate::obstacle() const {
  if (nesting > 1) return "it was launched from a callback, where clprobe cannot wait for it";
  return blockers_ > 0 ? kMetUserEvent : nullptr;
}

void Gate::wait_until(const std::function<bool()>& is_done) {
  // A program that keeps a queue busy for good must not lose a minute at every launch.
  const std::chrono::seconds longest = kLongestWait / (1 << std::min<int>(timeouts_, 5));
  PollClock::time_point without_callbacks = PollClock::now();
  const bool in_time = poll(longest, [&] {
    if (is_done()) return true;
    if (blockers_ > 0) throw Unsaved{kMetUserEvent};
    if (callbacks_ == 0) without_callbacks = PollClock::now();
    if (PollClock::now() - without_callbacks > kLongestCallback)
      throw Unsaved{"a callback of the program's held up the driver"};
    return false;
  });
  if (in_time) return;
  ++timeouts_;
  throw Unsaved{"it, or a command before it, ran for more than " + std::to_string(longest.count()) +
                " s"};
}

void Gate::wait_for_other_calls() {
  wait_until([&] { return calls_ <= 1; });
  if (blockers_ > 0) throw Unsaved{kMetUserEvent};
}

cl_int Gate::wait_for(cl_event event) {
  cl_int status = CL_QUEUED;
  wait_until([&] {
    status = status_of(event);
    return status <= CL_COMPLETE;
  });
  // Only this call makes the command's results visible, and it has nothing left to wait for.
  return status == CL_COMPLETE ? REAL(clWaitForEvents)(1, &event) : status;
}

void Gate::check_unspoiled() const {
  if (state_ != State::closed) throw Unsaved{kMetOtherThread};
}

}  // namespace clprobe::interposer
