#pragma once

#include <string>

namespace clprobe::interposer {

// A line for each driver that clprobe knows of: the dynamic linker's words if it does not load in
// this process, or that it does. Empty after the first call.
std::string driver_load_errors();

}  // namespace clprobe::interposer
