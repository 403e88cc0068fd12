#pragma once

// Policies that clprobe writes. Whatever a driver calls its device, the result is valid TOML.

#include <string>

#include "clprobe/report.h"
#include "compare/match.h"
#include "gate/policy.h"

namespace clprobe {

// As a [[waive]] table, for that device. `where.device` is null for a finding of no device.
std::string waiver_text(const Waiver& waiver, const DeviceRef& where);

// A commented policy that the report passes, unless a device is dead. From the report of a watched
// program, it requires what that program needs.
std::string starter_policy(const Report& report);

}  // namespace clprobe
