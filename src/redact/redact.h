#pragma once

#include "clprobe/report.h"
#include "system/identity.h"

namespace clprobe {

// The report without user names, host names, home paths, UUIDs and serial numbers. Each becomes a
// fixed placeholder, so redacted reports stay comparable and redacting twice changes nothing.
Report redacted(Report report, const Identity& identity = local_identity());

}  // namespace clprobe
