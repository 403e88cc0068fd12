#pragma once

// The distinct faults of one device. Several lanes add to them at once.

#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "audit/reduction.h"
#include "clprobe/fuzz.h"

namespace clprobe {

class FaultCollection {
 public:
  explicit FaultCollection(std::string folder) : folder_(std::move(folder)) {}

  // Whether it has all that a known fault of this kind has, and no other flow of control.
  bool resembles_known(FailureKind kind, const tree::RandomKernel& kernel) const;
  // False, having counted nothing, if it is of no known fault.
  bool count_if_known(const FailingKernel& failing);
  // A new fault is saved at once, and the workarounds are tried on it.
  void add(const FailingKernel& failing, Lane& lane);

  std::size_t size() const;
  void report_to(FuzzedDevice& fuzzed, Device& device) const;

 private:
  struct Known {
    FailureKind kind;
    std::set<std::string> shape;
    std::set<std::string> flow;
    FuzzFault fault;
    FeatureResult result;
  };

  std::string folder_;
  mutable std::recursive_mutex mutex_;
  std::vector<Known> known_;
};

}  // namespace clprobe
