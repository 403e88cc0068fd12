#pragma once

// A driver that lies. It forwards to PoCL, reports whatever its script says, and misbehaves on cue.
// The script is the JSON file named like the library plus ".json"; tests/e2e/machine.py writes it
// and documents it.

#include <CL/cl_icd.h>

#include <cstdint>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

namespace liar {

using Json = nlohmann::json;

// The sizes of one launch, by the names of the limits that they count against.
using Measures = std::map<std::string, std::uint64_t>;

const Json& script();

// PoCL's table, device and platform, and the table that our handles point to.
struct Real {
  cl_icd_dispatch calls{};
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
};
const Real& real();
const cl_icd_dispatch& our_calls();

// The script of the device that this process made a context for.
const Json& opened_device();

// Crashes, hangs or ends the process if `cue` has such an action. Returns its error code if the
// action is "error", and otherwise success.
cl_int act(const Json& cue);

// Makes the cue's `attempts`. After a leading 1, the bits of the negated code say which succeeded.
cl_int trespass(const Json& cue);

// Answers a query from `answers`, by its code, or else by calling `truth`.
cl_int answer(const Json& answers, cl_uint code, std::size_t room, void* value, std::size_t* size,
              const std::function<cl_int(std::size_t, void*, std::size_t*)>& truth);

// Makes the loader send an object of PoCL's to our table. PoCL itself never looks at the pointer.
template <class Handle>
Handle adopt(Handle handle) {
  if (handle != nullptr) *reinterpret_cast<const cl_icd_dispatch**>(handle) = &our_calls();
  return handle;
}

// The first of the opened device's faults that strikes at this stage; null if none does.
Json fault_for(const std::string& stage, const std::string& text, Measures measures);

// Our device that stands for PoCL's in this process, and our platform.
cl_device_id opened_handle();
cl_platform_id our_platform();
bool is_ours(cl_device_id device);

// Makes every call on a context's objects hand the real driver its own device, and the program
// ours.
void forward_calls(cl_icd_dispatch& calls);

// Lets a fault at "call" strike each of those calls.
void add_call_faults(cl_icd_dispatch& calls);

// Overrides the calls that build, launch and read.
void add_launch_calls(cl_icd_dispatch& calls);

// Makes every call that does something write a line to the script's "calls" file, if it has one.
void record_calls(cl_icd_dispatch& calls);

}  // namespace liar
