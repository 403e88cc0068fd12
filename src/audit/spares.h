#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <stop_token>

#include "drivers/session.h"

namespace clprobe {

// False if it was cut short.
bool pause_unless(const std::stop_token& unwanted, std::chrono::milliseconds time);

// The workers that a device starts with.
struct WorkerPlan {
  std::size_t lanes = 1;
  std::size_t spares = 0;
  std::chrono::milliseconds stagger{0};  // between the starts of two workers
  bool replaces_spares = false;          // another is started for each that is taken
};

// Fresh workers, started before anything has failed. A failure must be repeated in a fresh worker,
// and on a GPU its context can take longer to make than all of a lane's trials take to run.
class Spares {
 public:
  Spares(DeviceLocation location, const Timeouts& timeouts, const WorkerPlan& workers);
  ~Spares();
  Spares(const Spares&) = delete;
  Spares& operator=(const Spares&) = delete;

  // Waits for one that is still starting. Empty if none is left.
  std::optional<DeviceSession> take();

 private:
  void start(std::chrono::milliseconds delay);

  DeviceLocation location_;
  Timeouts timeouts_;
  std::atomic<bool> replaces_;
  std::stop_source dismissed_;
  std::mutex mutex_;
  std::deque<std::future<DeviceSession>> starting_;
};

}  // namespace clprobe
