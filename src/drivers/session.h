#pragma once

#include <map>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <variant>

#include "catalog/query.h"
#include "clprobe/outcome.h"
#include "clprobe/trial.h"
#include "drivers/icd.h"
#include "drivers/identity.h"
#include "drivers/worker.h"
#include "system/confinement.h"

namespace clprobe {

// A worker that has listed its drivers, replaced whenever it is lost.
class DriverSession {
 public:
  DriverSession(Route route, const Timeouts& timeouts)
      : route_(std::move(route)), timeouts_(timeouts) {}

  // Starts a fresh worker.
  std::variant<Listing, Loss> list();

  // A query that crashes or hangs costs its own answer. Only a driver that keeps dying is given up.
  Answer ask(const Address& address, const Question& question);

  // Why `library` does not load beside this worker's drivers; empty if it does.
  std::string load_error(const std::string& library);

  // Of the devices that have been asked about, by their positions in the first listing.
  std::map<Address, DeviceIdentity> identities() const;

  const Route& route() const { return route_; }
  void change_route(Route route) { route_ = std::move(route); }  // for the next worker
  bool gave_up() const { return gave_up_; }

 private:
  std::variant<InfoReply, Loss> ask_worker(const Address& address, const Question& question);
  std::variant<Address, Loss> unread_device(const Address& address);

  Route route_;
  Timeouts timeouts_;
  std::optional<Worker> worker_;
  Listing listing_;  // by that worker
  std::map<Address, DeviceIdentity> identities_;
  std::map<Address, Address> found_;  // where that worker has each device
  int losses_ = 0;
  bool gave_up_ = false;
};

// All that a worker needs to find one device again.
struct DeviceLocation {
  Route route;
  OpenRequest device;
  DeviceIdentity identity;
  std::optional<Confinement> confinement;  // for its workers, if they run a stranger's code
};

// A device that is busy or out of memory refuses a context or a queue, which says nothing against
// its driver. This makes such a refusal undecided.
Outcome unless_occupied(const Outcome& opened);

// A worker with a context on one device, started when first needed.
class DeviceSession {
 public:
  DeviceSession(DeviceLocation location, const Timeouts& timeouts)
      : location_(std::move(location)), timeouts_(timeouts) {}

  // Passes at once if a worker is ready. Gives up if `unwanted` asks it to.
  Outcome open(std::stop_token unwanted = {});
  bool is_open() const { return worker_ != nullptr; }

  // Ends the worker, with its context and its programs.
  void close() { worker_.reset(); }

  // These three need an open session. It is closed if the worker is lost. `doing` is what to blame
  // if the worker dies before it announces a call of its own.
  template <class Reply>
  std::variant<Reply, Loss> ask(const Request& request, const Calling& doing,
                                const TurnTaker& take_turn = {}) {
    std::variant<Reply, Loss> result = worker_->ask<Reply>(request, doing, timeouts_, take_turn);
    output_ = worker_->output();
    if (std::holds_alternative<Loss>(result)) close();
    return result;
  }
  std::variant<Outcome, Loss> run(const Trial& trial, const TurnTaker& take_turn = {});
  FormatsReply image_formats();

  // The last few kilobytes that the worker printed during the latest of those, even if it was lost.
  const std::string& output() const { return output_; }

 private:
  DeviceLocation location_;
  Timeouts timeouts_;
  std::unique_ptr<Worker> worker_;
  std::string output_;
};

}  // namespace clprobe
