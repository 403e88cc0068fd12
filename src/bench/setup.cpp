#include "bench/setup.h"

#include <algorithm>
#include <bit>

#include "kit.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kSmallestRig = 256 * kKiB;  // one block of the widest stream
constexpr std::uint64_t kLargeFill = 4 * kMiB;
constexpr double kPieceSeconds = 0.04;
constexpr double kFillSeconds = 1;
// What a trial needs besides its largest buffer: results and verdicts.
constexpr std::uint64_t kOtherBuffers = 2 * kMiB;

// Far beyond any cache. Host memory is slow to fault in, and its caches are no larger.
std::uint64_t buffer_room(const Target& target) {
  const Properties& device = target.device.properties;
  const std::uint64_t budget = target.memory_budget - std::min(target.memory_budget, kOtherBuffers);
  return std::bit_floor(std::min(
      {uses_host_memory(device) ? 512 * kMiB : 2 * kGiB, largest_allocation(device), budget}));
}

}  // namespace

bool has_room_to_bench(const Target& target) { return buffer_room(target) >= kSmallestRig; }

BenchSetup make_bench_setup(Lane& lane, bool long_loops) {
  const Target& target = lane.target();
  const std::uint64_t room = buffer_room(target);
  BenchSetup setup{target.device.properties, target.options.seed, long_loops, kSmallestRig,
                   kSmallestRig};
  for (std::uint64_t bytes = kSmallestRig; bytes <= room; bytes *= 4) {
    const Outcome outcome =
        lane.run(filling_trial(setup.device, bytes), "filling " + scaled_bytes(bytes));
    if (!outcome.passed()) break;
    double seconds = kFillSeconds;
    for (const LaunchTime& time : outcome.times)
      seconds = std::min(seconds, std::max(time.wall_seconds, 1e-6));
    // The first launch pays for fresh pages; for a small buffer, it mostly shows a compilation.
    const double fresh = bytes < kLargeFill ? seconds : outcome.times.at(0).wall_seconds;
    const double fillable = static_cast<double>(bytes) * kFillSeconds / seconds;
    setup.piece = bytes;
    setup.largest_buffer =
        std::clamp(std::bit_floor(static_cast<std::uint64_t>(fillable)), bytes, room);
    if (4 * fresh > kPieceSeconds) break;
  }
  return setup;
}

}  // namespace clprobe
