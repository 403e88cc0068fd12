#include "drivers/session.h"

#include <CL/cl.h>

#include <algorithm>

#include "drivers/confined.h"

namespace clprobe {
namespace {

// Each hang costs a timeout, so hangs use up the allowance faster than crashes do.
constexpr int kLossAllowance = 16;
constexpr int kCostOfHang = 4;

const Calling kStarting{"starting the worker"};

}  // namespace

Outcome unless_occupied(const Outcome& opened) {
  const std::int32_t code = opened.failure ? opened.failure->code.value_or(CL_SUCCESS) : CL_SUCCESS;
  if (code != CL_DEVICE_NOT_AVAILABLE && code != CL_OUT_OF_RESOURCES &&
      code != CL_OUT_OF_HOST_MEMORY)
    return opened;
  return Outcome::not_decided(
      "no program can use the device now, perhaps because another holds it: " + describe(opened),
      Stop::machine);
}

std::variant<Listing, Loss> DriverSession::list() {
  worker_.emplace(route_.environment);
  auto listing = worker_->ask<Listing>(route_.request, kStarting, timeouts_);
  const Loss* loss = std::get_if<Loss>(&listing);
  found_.clear();
  if (loss == nullptr) {
    listing_ = std::get<Listing>(listing);
    return listing;
  }
  worker_.reset();
  const std::optional<Failure>& failure = loss->outcome.failure;
  if (route_.request.terse || !failure || failure->call != "clGetPlatformInfo") return listing;
  route_.request.terse = true;
  return list();
}

std::variant<InfoReply, Loss> DriverSession::ask_worker(const Address& address,
                                                        const Question& question) {
  if (!address.device)
    return worker_->ask<InfoReply>(InfoRequest{address, question},
                                   {"clGetPlatformInfo", Phase::query}, timeouts_);
  if (!found_.contains(address)) {
    const auto known = identities_.find(address);
    const auto found = known != identities_.end()
                           ? find_device(known->second, *worker_, listing_, timeouts_)
                           : unread_device(address);
    if (const auto* loss = std::get_if<Loss>(&found)) return *loss;
    found_[address] = std::get<Address>(found);
  }
  auto result = worker_->ask<InfoReply>(InfoRequest{found_[address], question},
                                        {"clGetDeviceInfo", Phase::query}, timeouts_);
  DeviceIdentity& identity = identities_[address];
  identity.address = address;
  if (address.platform < listing_.platforms.size())
    identity.platform = listing_.platforms[address.platform].name;
  if (const auto* reply = std::get_if<InfoReply>(&result); reply != nullptr && !reply->failure)
    identity.note(question, reply->bytes);
  return result;
}

// A new worker may have a device that was read already at this position. It then takes the first
// position that none of those has.
std::variant<Address, Loss> DriverSession::unread_device(const Address& address) {
  for (const auto& [first, identity] : identities_) {
    if (found_.contains(first)) continue;
    auto found = find_device(identity, *worker_, listing_, timeouts_);
    if (std::holds_alternative<Loss>(found)) return found;
    found_[first] = std::get<Address>(found);
  }
  Address free{address.platform, 0};
  while (std::ranges::any_of(found_, [&](const auto& entry) { return entry.second == free; }))
    ++*free.device;
  return free;
}

std::map<Address, DeviceIdentity> DriverSession::identities() const {
  std::map<Address, DeviceIdentity> all = identities_;
  for (auto& [address, identity] : all) {
    for (const auto& [other_address, other] : identities_) {
      if (other.platform != identity.platform) continue;
      ++identity.siblings;
      identity.has_twin =
          identity.has_twin || (other_address != address && other.answers_like(identity));
    }
  }
  return all;
}

Answer DriverSession::ask(const Address& address, const Question& question) {
  while (!gave_up_) {
    gave_up_ = losses_ >= kLossAllowance || (!worker_ && std::holds_alternative<Loss>(list()));
    if (gave_up_) break;
    auto result = ask_worker(address, question);
    if (auto* reply = std::get_if<InfoReply>(&result)) {
      return reply->failure ? Answer(*reply->failure) : Answer(std::move(reply->bytes));
    }
    worker_.reset();
    const std::optional<Failure>& failure = std::get<Loss>(result).outcome.failure;
    losses_ += failure && failure->kind == FailureKind::crash ? 1 : kCostOfHang;
    if (failure) return *failure;
  }
  return NotAsked{};
}

std::string DriverSession::load_error(const std::string& library) {
  if (!worker_) return "";
  const auto result = worker_->ask<Listing>(LoadRequest{library}, kStarting, timeouts_);
  if (const auto* listing = std::get_if<Listing>(&result)) return listing->load_error;
  worker_.reset();
  return "";
}

Outcome DeviceSession::open(std::stop_token unwanted) {
  if (worker_) return {};
  Timeouts timeouts = timeouts_;
  timeouts.unwanted = std::move(unwanted);
  worker_ = std::make_unique<Worker>(
      location_.confinement ? confined_environment(location_.route, *location_.confinement)
                            : location_.route.environment);
  const auto listed = worker_->ask<Listing>(location_.route.request, kStarting, timeouts);
  const auto* listing = std::get_if<Listing>(&listed);
  const auto found = listing != nullptr
                         ? find_device(location_.identity, *worker_, *listing, timeouts)
                         : std::get<Loss>(listed);

  Outcome outcome;
  if (const auto* lost = std::get_if<Loss>(&found)) {
    outcome.undecided = lost->outcome.undecided.value_or(
        Undecided{"a new worker did not start: " + describe(lost->outcome), Stop::machine});
  } else {
    OpenRequest request = location_.device;
    request.address = std::get<Address>(found);
    const auto opened = worker_->ask<Outcome>(request, {"clCreateContext"}, timeouts);
    const auto* loss = std::get_if<Loss>(&opened);
    outcome = loss != nullptr ? loss->outcome : std::get<Outcome>(opened);
  }
  if (!outcome.passed()) close();
  return outcome;
}

std::variant<Outcome, Loss> DeviceSession::run(const Trial& trial, const TurnTaker& take_turn) {
  return ask<Outcome>(trial, {"reading the trial"}, take_turn);
}

FormatsReply DeviceSession::image_formats() {
  const auto result =
      ask<FormatsReply>(FormatsRequest{}, {"clGetSupportedImageFormats", Phase::query});
  if (const auto* reply = std::get_if<FormatsReply>(&result)) return *reply;
  return {.failure = std::get<Loss>(result).outcome.failure};
}

}  // namespace clprobe
