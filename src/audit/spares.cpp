#include "audit/spares.h"

#include <condition_variable>
#include <system_error>

#include "system/parallel.h"

namespace clprobe {

bool pause_unless(const std::stop_token& unwanted, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, unwanted, time,
                                                 [&] { return unwanted.stop_requested(); });
}

Spares::Spares(const DeviceLocation& location, const Timeouts& timeouts, std::size_t count,
               std::chrono::milliseconds stagger, std::size_t after) {
  const auto start = [location, timeouts, stagger,
                      unwanted = dismissed_.get_token()](std::size_t place) {
    DeviceSession session(location, timeouts);
    if (pause_unless(unwanted, place * stagger)) session.open(unwanted);
    return session;
  };
  try {
    while (starting_.size() < count)
      starting_.push_back(std::async(std::launch::async, start, after + starting_.size()));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer spares will do
  }
}

std::optional<DeviceSession> Spares::take() {
  for (std::unique_lock lock(mutex_); !starting_.empty(); lock.lock()) {
    std::future<DeviceSession> next = std::move(starting_.front());
    starting_.pop_front();
    lock.unlock();
    if (DeviceSession session = next.get(); session.is_open()) return session;
  }
  return std::nullopt;
}

Spares::~Spares() {
  dismissed_.request_stop();
  in_parallel(starting_.size(), starting_.size(), [this](std::size_t /*index*/) { take(); });
}

}  // namespace clprobe
