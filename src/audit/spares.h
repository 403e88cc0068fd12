#pragma once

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

// Fresh workers, started before anything has failed. A failure must be repeated in a fresh worker,
// and on a GPU its context can take longer to make than all of a lane's trials take to run.
class Spares {
 public:
  Spares(const DeviceLocation& location, const Timeouts& timeouts, std::size_t count,
         std::chrono::milliseconds stagger, std::size_t after);
  ~Spares();
  Spares(const Spares&) = delete;
  Spares& operator=(const Spares&) = delete;

  // Waits for one that is still starting. Empty if none is left.
  std::optional<DeviceSession> take();

 private:
  std::stop_source dismissed_;
  std::mutex mutex_;
  std::deque<std::future<DeviceSession>> starting_;
};

}  // namespace clprobe
