#pragma once

// Oclgrind, which says whether a kernel itself is at fault. It runs each kernel as it is written,
// without its optimiser, which has faults of its own.

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "drivers/inventory.h"
#include "replay/oclgrind_log.h"
#include "replay/runner.h"

namespace clprobe {

bool is_oclgrind(const Properties& platform);

// Changes to a simulation that the specification allows, so that no result may depend on them.
enum class Variation {
  rounding_up,
  rounding_down,
  flushed_denormals,
  reverse_order,      // of the work-items and of the groups
  unwritten_private,  // variables start out as a pattern, and not as zeros
  unwritten_local,    // the result is not used: Oclgrind follows unwritten values
  undefined_values,   // conversions out of range, division by zero, mul24 of over 24 bits, max of
                      // NaN
  optimised,          // which takes overflow and aliasing for impossible
};

struct Simulation {
  LaunchResult result;
  OclgrindLog log;
  bool is_whole = false;  // otherwise of the first and the last group alone
  bool checked_races = false;
  std::uint64_t work_items = 0;  // that it ran to their end
};

class Referee {
 public:
  // `scratch` is where its workers may write.
  Referee(const SavedDevice& device, DeviceLocation location, const RunOptions& options,
          std::string scratch);
  Referee(const Referee&) = delete;
  Referee& operator=(const Referee&) = delete;

  const Implementation& implementation() const { return implementation_; }

  // The first and the last group, and the whole launch if that is quick.
  Simulation check(const LaunchRequest& request);

  // The whole launch, if it can be had in the time of a build; otherwise `first` again.
  Simulation check_whole(const LaunchRequest& request, Simulation first);

  // As much of the launch as `plain` ran.
  Simulation vary(LaunchRequest request, const Leeway& leeway, Variation variation,
                  const Simulation& plain);

 private:
  Simulation extended(const LaunchRequest& request, Simulation first, double seconds);
  Simulation checked(const LaunchRequest& request, bool is_whole, double seconds);
  Simulation simulate(const LaunchRequest& request, EnvironmentChanges variables, bool is_whole,
                      double seconds);

  Implementation implementation_;
  Device device_;
  Card card_;
  Target target_;
  std::string scratch_;
  std::map<std::pair<EnvironmentChanges, double>, Runner> runners_;
};

// The Oclgrind that the inventory has, or else that of the PATH, which often has no ICD file.
std::optional<std::pair<SavedDevice, DeviceLocation>> find_oclgrind(const Inventory& inventory);

}  // namespace clprobe
