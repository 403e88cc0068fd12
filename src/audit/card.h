#pragma once

// What the trials on one piece of hardware share, whichever driver they go through.

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "clprobe/options.h"
#include "clprobe/report.h"

namespace clprobe {

struct Card {
  std::mutex turn;  // held by each trial on a GPU, and elsewhere by those that need much memory
  std::atomic<bool> stopped = false;  // after a fault that may have damaged it

  std::atomic<int> passed_trials = 0;        // that did more than build
  std::atomic<bool> has_been_flaky = false;  // some trial has failed, and later passed

  // Whether its record rules out that launches fail at random more than rarely.
  bool is_steady() const { return passed_trials >= 100 && !has_been_flaky; }
};

// Whether a fault on this device can freeze a display or take other programs' work with it.
bool needs_caution(const Properties& device);

bool uses_host_memory(const Properties& device);

// Whether two devices of different platforms may be one GPU under two drivers.
bool may_be_same_card(const Properties& a, const Properties& b);

// The most memory that one trial may ask for.
std::uint64_t memory_budget(const Properties& device, const RunOptions& options,
                            std::uint64_t host_available);

struct Slot {
  Device* device;
  std::size_t card;  // devices with the same number share a Card
};

// Devices that share memory, processors or a card are in one queue, and take their turns.
// The queues can run at once.
std::vector<std::vector<Slot>> device_queues(Report& report);

}  // namespace clprobe
