#include "audit/spares.h"

#include <condition_variable>
#include <system_error>

#include "system/parallel.h"

namespace clprobe {
namespace {

// Contexts that are made together slow each other, and the lanes' are needed first.
constexpr std::chrono::milliseconds kHeadStart{800};

// False if the spare was dismissed meanwhile.
bool let_lanes_start(const std::stop_token& unwanted) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, unwanted, kHeadStart,
                                                 [&] { return unwanted.stop_requested(); });
}

}  // namespace

Spares::Spares(const DeviceLocation& location, const Timeouts& timeouts, std::size_t count) {
  const auto start = [location, timeouts, unwanted = dismissed_.get_token()] {
    DeviceSession session(location, timeouts);
    if (let_lanes_start(unwanted)) session.open(unwanted);
    return session;
  };
  try {
    while (starting_.size() < count) starting_.push_back(std::async(std::launch::async, start));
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
