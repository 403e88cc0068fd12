#pragma once

// The OpenCL library that the program would have called without us.

#include <CL/cl.h>
#include <CL/cl_gl.h>

#include <array>
#include <cstddef>

namespace clprobe::interposer {

enum class Function : std::size_t {
#define CALL(name, count) name,
#include "interposer/calls.inc"
#undef CALL
};

inline constexpr std::array kFunctionNames{
#define CALL(name, count) #name,
#include "interposer/calls.inc"
#undef CALL
};

// Null if no library that is loaded has the function.
void* real_function(Function function);

// Calls the real function, and leaves no trace in the record.
#define REAL(name) reinterpret_cast<decltype(&::name)>(real_function(Function::name))

// The function of that name that this library exports.
void* our_function(Function function);

}  // namespace clprobe::interposer
