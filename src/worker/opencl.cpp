#include "worker/opencl.h"

#include <cstdlib>

#include "system/process.h"

namespace clprobe {
namespace {

CallSource call_source;

}  // namespace

void tell_supervisor(const Message& message) {
  // A run of one call, such as a hundred clSetKernelArg, would otherwise be encoded each time.
  static Calling last;
  static std::string last_line;
  const auto* calling = std::get_if<Calling>(&message);
  if (calling == nullptr) return send_to_parent(to_line(message));
  if (last_line.empty() || calling->call != last.call || calling->phase != last.phase) {
    last = *calling;
    last_line = to_line(message);
  }
  send_to_parent(last_line);
}

void await_turn() {
  tell_supervisor(AwaitingTurn{});
  if (receive_from_parent() != kYourTurn) std::_Exit(0);
}

void resolve_calls_in(const CallSource& source) { call_source = source; }

void* resolve_call(const char* name) {
  void* function = call_source.find ? call_source.find(name) : nullptr;
  if (function == nullptr) throw NoEvidence{call_source.name + " does not have " + name};
  return function;
}

void check_status(const char* call, cl_int status) {
  if (status != CL_SUCCESS) throw CallFailed{{.call = call, .code = status}};
}

void check_launch_event(cl_event event) {
  cl_int status = CL_COMPLETE;
  CLPROBE_CALL(clGetEventInfo, Phase::wait)
      .attempt(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  if (status < 0)
    throw CallFailed{{.call = "clEnqueueNDRangeKernel", .code = status, .in_event = true}};
}

}  // namespace clprobe
