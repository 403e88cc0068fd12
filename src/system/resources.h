#pragma once

// What the host can spare.

#include <cstdint>
#include <optional>
#include <string>

namespace clprobe {

// Bytes that a worker could still take: the least that the system, our control groups and our
// resource limits allow. Tests pass a `root` that holds their own proc and sys folders.
std::uint64_t available_host_memory(const std::string& root = "");

// The most memory that one process may map, where the user or a batch system has set a limit.
std::optional<std::uint64_t> process_memory_cap();

// The most files that one process may have open, where that is too few for a driver and its
// compiler.
std::optional<std::uint64_t> tight_open_files_cap();

// The processors that this process may run on.
unsigned usable_cores();

}  // namespace clprobe
