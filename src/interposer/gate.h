#pragma once

// Keeps the program's other commands away while a launch is saved, and does the waiting. No wait
// is endless, and none goes on while the driver may be waiting for the program.

#include <atomic>
#include <chrono>
#include <functional>
#include <string>

#include "interposer/libraries.h"

namespace clprobe::interposer {

// Thrown within the interposer, and never past it.
struct Unsaved {
  std::string reason;  // a clause about the kernel
};

class Gate {
 public:
  // Held through each call that enqueues. It waits while the gate is closed. A callback cannot be
  // kept waiting, so it spoils what is being saved.
  class Pass {
   public:
    explicit Pass(Gate& gate);
    ~Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

   private:
    Gate& gate_;
  };

  // Held by the one thread that saves a launch. It must have a Pass. Throws Unsaved.
  class Closure {
   public:
    explicit Closure(Gate& gate);
    ~Closure() { gate_.state_ = State::open; }
    Closure(const Closure&) = delete;
    Closure& operator=(const Closure&) = delete;

   private:
    Gate& gate_;
  };

  // Held while the driver runs a function of the program's.
  class Callback {
   public:
    explicit Callback(Gate& gate);
    ~Callback();
    Callback(const Callback&) = delete;
    Callback& operator=(const Callback&) = delete;

   private:
    Gate& gate_;
  };

  // Counts the user events that are unset and that a command waits for.
  void count_blockers(int change) { blockers_ += change; }

  // Why this thread, which has a Pass, must not wait for the driver now. Null if it may.
  const char* obstacle() const;

  // These four throw Unsaved.

  void wait_until(const std::function<bool()>& is_done);
  // Until the calls that passed before the gate closed have returned.
  void wait_for_other_calls();
  // Returns CL_COMPLETE, or the error with which it ended. Its queue must have been flushed.
  cl_int wait_for(cl_event event);
  void check_unspoiled() const;

 private:
  enum class State { open, closed, spoiled };

  std::atomic<State> state_ = State::open;
  std::atomic<int> calls_ = 0;
  std::atomic<int> callbacks_ = 0;
  std::atomic<int> blockers_ = 0;
  std::atomic<int> timeouts_ = 0;
};

// Above CL_COMPLETE while it is pending, and below it after an error.
cl_int status_of(cl_event event);

// Tries `is_done` at growing intervals. False if the time has run out.
bool poll(std::chrono::milliseconds longest, const std::function<bool()>& is_done);

}  // namespace clprobe::interposer
