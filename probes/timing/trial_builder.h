#pragma once

#include <map>
#include <string_view>
#include <utility>

#include "timing/design.h"

namespace clprobe {

// The work-items that a kernel of frame.cl is laid out for, whatever the size of its groups.
inline constexpr std::uint64_t kTile = 256;

// The most tiles of one launch, which keeps every id within 32 bits.
inline constexpr std::uint32_t kMostTiles = 1U << 22U;

// frame.cl, then `head`, then a file of this folder, then `tail`.
Program timing_program(std::string_view file, const std::string& head, const std::string& tail);

// Gives every compute unit a tile, and spends effort on the tile's loop first and then on more
// tiles, so that the same kernel can be sized for a simulator and for a large GPU.
struct Load {
  Load(const Properties& device, std::uint32_t effort, std::uint32_t most_steps);
  static std::uint32_t most_effort(const Properties& device, std::uint32_t most_steps);

  double item_steps() const { return static_cast<double>(tiles * kTile) * steps; }

  std::uint32_t steps;
  std::uint64_t tiles;
};

// A trial under construction. Every timed launch leaves a word of its own for the host to check.
class TrialBuilder {
 public:
  TrialBuilder(const Properties& device, Program program);

  const Properties& device() const { return device_; }

  // The trial's one buffer of this size. `prepare` is called when it is first asked for.
  Argument buffer(std::uint64_t bytes, const std::function<void(const Argument&)>& prepare = {});

  // These return the launch's index among the trial's times.
  std::size_t add_tiles(std::string kernel, std::vector<Argument> arguments, std::uint64_t tiles);
  // For a kernel of one work-group whose arguments end with VERDICT.
  std::size_t add_group(std::string kernel, const std::vector<Argument>& arguments,
                        std::uint32_t expected);
  // For a kernel whose arguments end with RESULTS, and whose work-items each REPORT `expected`.
  std::size_t add_checked(std::string kernel, const std::vector<Argument>& arguments,
                          std::uint64_t tiles, std::uint32_t expected);

  // A count that the trial's variants share: returns it, then adds `amount`.
  std::uint64_t advance(std::uint64_t amount) { return std::exchange(count_, count_ + amount); }

  Trial finish() &&;

 private:
  std::vector<Argument> next_verdict(std::uint32_t expected);

  const Properties& device_;
  Trial trial_;
  Argument verdicts_;
  std::vector<std::uint32_t> expected_;
  std::optional<Argument> results_;
  std::map<std::uint64_t, Argument> buffers_;
  std::uint64_t count_ = 0;
};

Argument float_argument(float number);

}  // namespace clprobe
