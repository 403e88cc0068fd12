#include "worker/host_calls.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <stdexcept>
#include <string_view>

#include "model/text.h"
#include "system/process.h"
#include "worker/host_case.h"

HostState clprobe_state;

namespace clprobe {
namespace {

const char* last_announced = "";

// Whatever a case enqueues is small, so a stall there is a hang, and a crash the device's.
Phase phase_of(std::string_view call) {
  if (call == "clFinish" || call == "clWaitForEvents") return Phase::wait;
  return call.starts_with("clEnqueue") ? Phase::launch : Phase::set_up;
}

}  // namespace

void run_host_call(const OpenDevice& open, const HostCall& call, cl_kernel kernel) {
  clprobe_state = {open.device, open.context, open.queue, kernel, call.seed, CL_SUCCESS};
  for (const HostFile* file = clprobe_host_files; file->path != nullptr; ++file) {
    for (const HostFunction* function = file->functions; function->name != nullptr; ++function) {
      if (call.file == file->path && call.function == function->name) return function->run();
    }
  }
  throw std::logic_error("no host case is named " + call.function);
}

}  // namespace clprobe

void* clprobe_announce(const char* call) {
  using namespace clprobe;
  last_announced = call;
  tell_supervisor(Calling{call, phase_of(call)});
  return resolve_call(call);
}

void clprobe_check(cl_int status) {
  clprobe::die_if_fault(status);
  clprobe::check_status(clprobe::last_announced, status);
}

void clprobe_fail(const char* format, ...) {
  using namespace clprobe;
  std::array<char, 512> text{};
  std::va_list values;
  va_start(values, format);
  std::vsnprintf(text.data(), text.size(), format, values);
  va_end(values);
  throw CallFailed{{.kind = FailureKind::wrong_data, .detail = std::string(trim(text.data()))}};
}

const char* clprobe_output_of(void (*work)()) {
  using namespace clprobe;
  static std::string printed;
  const std::optional<std::string> captured = capture_stdout(work);
  if (!captured)
    throw NoEvidence{"no text arrived, and the driver may print where clprobe cannot read"};
  printed = *captured;
  return printed.c_str();
}
