#pragma once

// A driver's own table of calls, to which every one of its objects starts with a pointer.

#include <CL/cl.h>

#include <cstddef>
#include <optional>
#include <string_view>

namespace clprobe {

// The position of a call in the table; empty if cl_khr_icd gives it none.
std::optional<std::size_t> dispatch_slot(std::string_view call);

// What the platform's table holds for `call`, or null. The table of a driver older than the call
// may end before it.
void* dispatched(cl_platform_id platform, std::string_view call);

}  // namespace clprobe
