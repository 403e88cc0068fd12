#pragma once

#include <map>
#include <string>

#include "clprobe/kernel.h"
#include "clprobe/report.h"
#include "fit/fit.h"

namespace clprobe {

// For each live device, by id, its entry in the saved report. Limits belong to one driver on one
// device, so an entry counts only with the same name and driver version, and if it was probed.
std::map<std::string, const Device*> audited_twins(const Report& live, const Report& saved);

// Of each work-item of a small kernel's largest group. Only an audit gives it.
Ceiling private_ceiling_in_group(const KnownDevice& known);

Ceilings ceilings_of(const KnownDevice& known);

}  // namespace clprobe
