#pragma once

#include <map>
#include <string>

#include "clprobe/kernel.h"
#include "clprobe/report.h"

namespace clprobe {

// For each live device, by id, its entry in the saved report. Limits belong to one driver on one
// device, so an entry counts only with the same name and driver version, and with probed limits.
std::map<std::string, const Device*> audited_twins(const Report& live, const Report& saved);

// What the device reports, corrected by what an audit of it found. `audited` may be null.
Ceilings ceilings_of(const Device& device, const Device* audited);

}  // namespace clprobe
