#pragma once

// What the host can spare.

#include <cstdint>
#include <string>

namespace clprobe {

// Bytes that a worker could still take: the least that the system, our control groups and our
// resource limits allow. Tests pass a `root` that holds their own proc and sys folders.
std::uint64_t available_host_memory(const std::string& root = "");

// The processors that this process may run on.
unsigned usable_cores();

}  // namespace clprobe
