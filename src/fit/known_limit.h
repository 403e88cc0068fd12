#pragma once

// How far a limit is known to hold on a device. Whoever asks that, asks here.

#include <cstdint>
#include <optional>
#include <string>

#include "clprobe/probe.h"
#include "clprobe/report.h"

namespace clprobe {

// How far a probe got.
enum class Tried {
  no,
  inconclusive,     // also a result that contradicts itself
  partly,           // a budget stopped it
  short_of_memory,  // it was refused memory, which other programs may hold
  fully,
};

struct KnownLimit {
  std::optional<std::uint64_t> reported;  // zero on a device without the feature
  std::uint64_t rounding = 0;             // how far the driver's own figure may be from a listing's
  Tried tried = Tried::no;
  std::uint64_t works = 0;           // the largest size seen to work
  std::uint64_t most = kNoLimit;     // the largest that may work, as far as the probe can tell
  const Failure* failure = nullptr;  // at the smallest size that fails
  bool ends_early = false;           // it ends under the reported figure, or there is no figure

  bool has_result() const { return tried > Tried::inconclusive; }
  // The size to rely on: the reported figure, unless the probe found less.
  std::optional<std::uint64_t> safe() const { return ends_early ? works : reported; }
};

// The figure is the device's, and the probe's result is from `audit`, which may be null.
KnownLimit known_limit(const ProbeInfo& probe, const Device& device, const Device* audit);
inline KnownLimit known_limit(const ProbeInfo& probe, const Device& device) {
  return known_limit(probe, device, &device);
}

// How a result contradicts itself, as a clause; empty if it does not.
std::string contradiction(const LimitResult& limit);

}  // namespace clprobe
