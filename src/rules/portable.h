#pragma once

// The limits that hold on every one of several devices.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "clprobe/report.h"

namespace clprobe {

struct PortableLimit {
  std::string property;     // its CL name
  std::size_t element = 0;  // which entry, where the property is a list
  std::string label;
  std::string unit;
  std::uint64_t value = 0;              // the smallest; 0 where a device lacks the feature
  bool measured = false;                // a probe found less than was reported, and that is `value`
  std::vector<std::size_t> set_by;      // the devices at that value, as indices into those given
  std::vector<std::size_t> unknown_on;  // the devices with no figure, which may allow less
  std::vector<std::size_t> untried_on;  // those on which no probe saw `value` work
};

// What lowers a reported figure: only a probe that failed, or also one that stopped short of it.
enum class Evidence { failures, seen };

// Takes devices one at a time, so that a fleet's reports need not be kept.
class PortableLimits {
 public:
  explicit PortableLimits(Evidence evidence);
  // `owner` is the index that the limits name it by.
  void add(const Device& device, std::size_t owner);
  // A limit that no device reports is left out.
  std::vector<PortableLimit> take() &&;

 private:
  Evidence evidence_;
  std::vector<PortableLimit> limits_;
};

std::vector<PortableLimit> portable_limits(const std::vector<const Device*>& devices,
                                           Evidence evidence = Evidence::failures);

}  // namespace clprobe
