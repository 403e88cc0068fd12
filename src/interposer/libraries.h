#pragma once

// The libraries in this process that define OpenCL's functions: loaders, wrappers around a loader,
// and drivers that a program links itself.

#include <CL/cl.h>
#include <CL/cl_gl.h>

#include <array>
#include <atomic>
#include <cstddef>

#ifndef CL_VERSION_3_1
extern "C" cl_int clGetKernelSuggestedLocalWorkSize(cl_command_queue, cl_kernel, cl_uint,
                                                    const size_t*, const size_t*, size_t*);
#endif

namespace clprobe::interposer {

enum class Function : std::size_t {
#define CALL(name) name,
#include "interposer/calls.inc"
#undef CALL
};

inline constexpr std::array kFunctionNames{
#define CALL(name) #name,
#include "interposer/calls.inc"
#undef CALL
};

struct HookedLibrary {
  std::array<void*, kFunctionNames.size()> functions{};  // its own; null for those that it lacks
  bool is_loader = false;                                // by its name
  std::atomic<bool> is_wrapper = false;  // it was seen to hand a call on to another library
};

inline constinit std::array<HookedLibrary, 8> libraries;

// The call that this thread is in.
struct ActiveCall {
  HookedLibrary* library = nullptr;
  Function function{};
};
[[gnu::tls_model("initial-exec")]] inline constinit thread_local ActiveCall active_call;

// The function of the library that the program has called, which leaves no trace in the record.
// It may be null.
#define REAL(name)                     \
  reinterpret_cast<decltype(&::name)>( \
      active_call.library->functions[static_cast<std::size_t>(Function::name)])

// What the program calls in place of that function of libraries[slot].
void* hook_for(std::size_t slot, Function function);

}  // namespace clprobe::interposer
