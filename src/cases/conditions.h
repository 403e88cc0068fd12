#pragma once

// What a header can say about a device: `cl_khr_fp64 and opencl_version >= 1.2`. A mistake in it is
// refused on any device.

#include <cstdint>
#include <string>

#include "cases/case.h"

namespace clprobe {

bool holds(const HeaderLine& condition, const Properties& device);

// The line's text, with each {NAME} replaced by its value and each {CONDITION} by 0 or 1.
std::string filled_in(const HeaderLine& line, const Properties& device);

}  // namespace clprobe
