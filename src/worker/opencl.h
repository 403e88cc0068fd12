#pragma once

// The worker's way to OpenCL. Each call is announced to the supervisor before it is made, so that
// a crash or a hang can be laid at the right call.

#include <CL/cl.h>
#include <CL/cl_ext.h>

#include <exception>
#include <functional>
#include <string>
#include <type_traits>
#include <utility>

#include "clprobe/failure.h"
#include "system/library.h"
#include "worker/protocol.h"

namespace clprobe {

// Unwinds the worker from a failed call to the request's reply, where the failure becomes a value.
struct CallFailed {
  Failure failure;
};

// The trial cannot be carried out here, so nothing is learnt of the driver.
struct NoEvidence {
  std::string reason;
  Stop stop = Stop::none;
};

// The device does not claim what a host case is about.
struct NotAdvertised {
  std::string reason;
};

void tell_supervisor(const Message& message);

// Returns once the supervisor lets this worker use the device.
void await_turn();

// Where calls are looked up by name: in the loader, or in a driver that was opened without one.
struct CallSource {
  std::string name;
  std::function<void*(const char*)> find;
};

// Sets the source of the calls below.
void resolve_calls_in(const CallSource& source);
void* resolve_call(const char* name);

void check_status(const char* call, cl_int status);

// Throws CallFailed if the launch, which has been waited for, ended in an error.
void check_launch_event(cl_event event);

template <class Function>
struct Call {
  const char* name;
  Phase phase = Phase::set_up;

  Function* pointer() const { return reinterpret_cast<Function*>(resolve_call(name)); }

  // Makes the call and returns whatever it returns.
  auto attempt(auto... arguments) const {
    tell_supervisor(Calling{name, phase});
    if constexpr (std::is_same_v<decltype(pointer()(arguments...)), cl_int>) {
      const cl_int status = pointer()(arguments...);
      die_if_fault(status);
      return status;
    } else {
      return pointer()(arguments...);
    }
  }

  // For a call that returns a status.
  void operator()(auto... arguments) const { check_status(name, attempt(arguments...)); }

  // For a call that returns an object and takes a place for its status as a last argument.
  auto create(auto... arguments) const {
    cl_int status = CL_SUCCESS;
    auto* object = attempt(arguments..., &status);
    check_status(name, status);
    if (object == nullptr) throw CallFailed{{.call = name, .detail = "it returned nothing"}};
    return object;
  }
};

// CLPROBE_CALL(clFinish, Phase::wait)(queue). Only the headers' declaration is used, never linked.
#define CLPROBE_CALL(function, ...) \
  Call<decltype(function)> { #function __VA_OPT__(, ) __VA_ARGS__ }

// Every call used to release objects is in OpenCL 1.0.
struct Release {
  void operator()(cl_mem memory) const { CLPROBE_CALL(clReleaseMemObject).attempt(memory); }
  void operator()(cl_kernel kernel) const { CLPROBE_CALL(clReleaseKernel).attempt(kernel); }
  void operator()(cl_sampler sampler) const { CLPROBE_CALL(clReleaseSampler).attempt(sampler); }
  void operator()(cl_event event) const { CLPROBE_CALL(clReleaseEvent).attempt(event); }
};

// After a failure nothing is released: the worker does not outlast the probe, and a second fault
// on the way out would hide the first.
template <class Handle>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle handle) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {  // NOLINT(bugprone-exception-escape): a worker out of memory may as well end
    if (handle_ != nullptr && std::uncaught_exceptions() == 0) Release()(handle_);
  }
  Handle get() const { return handle_; }

 private:
  Handle handle_ = nullptr;
};

// One device with its context and its in-order queue.
struct OpenDevice {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  Version version;
  bool uses_host_memory = false;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

}  // namespace clprobe
