#pragma once

#include "clprobe/report.h"
#include "system/identity.h"

namespace clprobe {

// The report without user names, host names, home paths, UUIDs and serial numbers. Each becomes a
// fixed placeholder, so redacted reports stay comparable and redacting twice changes nothing.
Report redacted(Report report, const Identity& identity = local_identity());

// The report without the user's code: the values of -D, the lines and names that compilers quote,
// the names that a source calls, and what drivers printed about the cases of a probe file.
Report without_source(Report report);

}  // namespace clprobe
