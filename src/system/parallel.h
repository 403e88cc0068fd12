#pragma once

#include <cstddef>
#include <functional>

namespace clprobe {

// Calls `work` once for each index below `count`, on up to `threads` threads, the caller's among
// them. Makes do with fewer if the system refuses one. Rethrows the first exception at the end.
void in_parallel(std::size_t count, std::size_t threads,
                 const std::function<void(std::size_t)>& work);

}  // namespace clprobe
