#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/report.h"
#include "drivers/icd.h"
#include "drivers/session.h"

namespace clprobe {

// What one driver shows in a worker of its own.
struct Survey {
  Icd icd;
  Route route;
  Driver driver;
  Listing listing;
  std::vector<Platform> platforms;  // as in `listing`; their devices have no ids yet
  std::optional<std::string> gap;   // why the survey is incomplete
  std::map<Address, DeviceIdentity> identities;
};

Survey survey_driver(const Icd& icd, const Timeouts& timeouts);

// Stands for the drivers that only the loader knows of, when its worker was lost in listing them.
Survey survey_of_lost_loader(const Loss& loss);

// The properties of one platform of the session's listing, and those of its devices.
Platform read_platform(DriverSession& session, std::size_t index, const ListedPlatform& listed);

bool same_platform(const ListedPlatform& a, const ListedPlatform& b);

// Sets `conflict` on the drivers that work alone and not in `together`, the worker that loads them
// all, whose listing ended as `result`.
void find_conflicts(std::vector<Survey>& surveys, DriverSession& together,
                    const std::variant<Listing, Loss>& result, const Timeouts& timeouts);

}  // namespace clprobe
