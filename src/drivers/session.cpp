#include "drivers/session.h"

#include <CL/cl.h>

namespace clprobe {
namespace {

// Each hang costs a timeout, so hangs use up the allowance faster than crashes do.
constexpr int kLossAllowance = 16;
constexpr int kCostOfHang = 4;

const Calling kStarting{"starting the worker"};

// A device that is busy or out of memory refuses a context, which says nothing against its driver.
bool is_occupied(const Failure& failure) {
  const std::int32_t code = failure.code.value_or(CL_SUCCESS);
  return code == CL_DEVICE_NOT_AVAILABLE || code == CL_OUT_OF_RESOURCES ||
         code == CL_OUT_OF_HOST_MEMORY;
}

}  // namespace

std::variant<Listing, Loss> DriverSession::list() {
  worker_.emplace(route_.environment);
  auto listing = worker_->ask<Listing>(route_.request, kStarting, timeouts_);
  const Loss* loss = std::get_if<Loss>(&listing);
  if (loss == nullptr) return listing;
  worker_.reset();
  const std::optional<Failure>& failure = loss->outcome.failure;
  if (route_.request.terse || !failure || failure->call != "clGetPlatformInfo") return listing;
  route_.request.terse = true;
  return list();
}

Answer DriverSession::ask(const Address& address, const Question& question) {
  const std::string call = address.device ? "clGetDeviceInfo" : "clGetPlatformInfo";
  while (!gave_up_) {
    gave_up_ = losses_ >= kLossAllowance || (!worker_ && std::holds_alternative<Loss>(list()));
    if (gave_up_) break;
    auto result =
        worker_->ask<InfoReply>(InfoRequest{address, question}, {call, Phase::query}, timeouts_);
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
  worker_ = std::make_unique<Worker>(location_.route.environment);
  const auto listed = worker_->ask<Listing>(location_.route.request, kStarting, timeouts);
  const auto* listing = std::get_if<Listing>(&listed);
  const Address& address = location_.device.address;

  Outcome outcome;
  if (listing == nullptr) {
    const Outcome& lost = std::get<Loss>(listed).outcome;
    outcome.undecided = lost.undecided.value_or(
        Undecided{"a new worker did not start: " + describe(lost), Stop::machine});
  } else if (address.platform >= listing->platforms.size() ||
             address.device >= listing->platforms[address.platform].devices) {
    outcome.undecided = Undecided{"the driver no longer lists the device", Stop::machine};
  } else {
    const auto opened = worker_->ask<Outcome>(location_.device, {"clCreateContext"}, timeouts);
    const auto* loss = std::get_if<Loss>(&opened);
    outcome = loss != nullptr ? loss->outcome : std::get<Outcome>(opened);
    if (outcome.failure && is_occupied(*outcome.failure)) {
      outcome = {.undecided =
                     Undecided{"the device may be in use: " + describe(outcome), Stop::machine}};
    }
  }
  if (!outcome.passed()) close();
  return outcome;
}

std::variant<Outcome, Loss> DeviceSession::run(const Trial& trial) {
  auto result = worker_->ask<Outcome>(trial, {"reading the trial"}, timeouts_);
  if (std::holds_alternative<Loss>(result)) close();
  return result;
}

FormatsReply DeviceSession::image_formats() {
  const auto result = worker_->ask<FormatsReply>(
      FormatsRequest{}, {"clGetSupportedImageFormats", Phase::query}, timeouts_);
  if (const auto* reply = std::get_if<FormatsReply>(&result)) return *reply;
  close();
  return {.failure = std::get<Loss>(result).outcome.failure};
}

}  // namespace clprobe
