#pragma once

// Comparing two results of one launch, element by element. Files are read a piece at a time.

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "replay/layout.h"

namespace clprobe {

// A file for each memory of a launch.
using MemoryFiles = std::vector<std::string>;

enum class Gap {
  none,
  rounding,  // as small as legal arithmetic makes as a rule
  unclear,
  far,
};

struct Place {
  std::size_t memory = 0;
  std::uint64_t offset = 0;  // in bytes
  Element type = Element::u8;
};

class MemoryReader {
 public:
  explicit MemoryReader(MemoryFiles files) : files_(std::move(files)) {}

  // The rest of the piece that holds the byte. What a file lacks reads as zeros.
  std::string_view from(std::size_t memory, std::uint64_t offset);
  std::uint64_t bits(const Place& place);
  double value(const Place& place);

 private:
  MemoryFiles files_;
  std::size_t memory_ = 0;
  std::uint64_t start_ = 0;
  std::string piece_;
};

// All that is known of a launch before it runs.
struct LaunchFacts {
  const SavedLaunch& launch;
  const Leeway& leeway;
  std::vector<TypeLayout> layouts;
  MemoryFiles inputs;
};

// Holds other results against one.
class Comparison {
 public:
  Comparison(const LaunchFacts& facts, const MemoryFiles& result)
      : facts_(facts), files_(result), result_(result) {}

  // Visits, in order, each element that differs by more than rounding, until `visit` returns false.
  void each_difference(const MemoryFiles& other,
                       const std::function<bool(const Place&, Gap)>& visit);
  bool agrees_with(const MemoryFiles& other);

  Gap gap(const Place& place, std::uint64_t other_bits);

  // How many 32-bit words the launch changed.
  std::uint64_t changed_words();

 private:
  struct Graded {
    Place place;
    Gap gap = Gap::none;
    std::uint64_t end = 0;  // of the bytes that were looked at
  };

  Graded graded(std::size_t memory, std::uint64_t offset, MemoryReader& other);
  Graded best_reading(std::size_t memory, std::uint64_t offset, MemoryReader& other);
  Gap gap_of_floats(const Place& place, double own, double other);
  double typical_size(const Place& place);

  const LaunchFacts& facts_;
  MemoryFiles files_;
  MemoryReader result_;
  std::map<std::tuple<std::size_t, std::uint64_t, Element>, double> typical_sizes_;
};

}  // namespace clprobe
