#pragma once

#include <set>
#include <string>
#include <vector>

#include "fit/fit.h"

namespace clprobe {

// The faults that a device's audit saw in built-in functions and in loops.
class AuditedFaults {
 public:
  explicit AuditedFaults(const KnownDevice& known);

  // A note for each thing in `needs.uses` that has a fault. None shows that a kernel meets it.
  std::vector<KernelFinding> hints_for(const Needs& needs) const;

 private:
  struct Fault {
    CaseResult result;
    std::set<std::string> subjects;
  };

  std::string device_;
  std::vector<Fault> faults_;  // those of the most impact first
};

}  // namespace clprobe
