#include "audit/spares.h"

#include <condition_variable>
#include <system_error>
#include <utility>

#include "system/parallel.h"

namespace clprobe {

bool pause_unless(const std::stop_token& unwanted, std::chrono::milliseconds time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, unwanted, time,
                                                 [&] { return unwanted.stop_requested(); });
}

Spares::Spares(DeviceLocation location, const Timeouts& timeouts, const WorkerPlan& workers)
    : location_(std::move(location)), timeouts_(timeouts), replaces_(workers.replaces_spares) {
  for (std::size_t i = 0; i < workers.spares; ++i) start((workers.lanes + i) * workers.stagger);
}

void Spares::start(std::chrono::milliseconds delay) {
  try {
    starting_.push_back(std::async(std::launch::async, [this, delay] {
      DeviceSession session(location_, timeouts_);
      if (pause_unless(dismissed_.get_token(), delay)) session.open(dismissed_.get_token());
      return session;
    }));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer spares will do
  }
}

std::optional<DeviceSession> Spares::take() {
  for (std::unique_lock lock(mutex_); !starting_.empty(); lock.lock()) {
    std::future<DeviceSession> next = std::move(starting_.front());
    starting_.pop_front();
    if (replaces_ && !dismissed_.stop_requested()) start({});
    lock.unlock();
    if (DeviceSession session = next.get(); session.is_open()) return session;
    replaces_ = false;  // the device takes no more
  }
  return std::nullopt;
}

Spares::~Spares() {
  dismissed_.request_stop();
  in_parallel(starting_.size(), starting_.size(), [this](std::size_t /*index*/) { take(); });
}

}  // namespace clprobe
