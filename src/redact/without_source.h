#pragma once

#include "clprobe/report.h"

namespace clprobe {

// The report without the user's code: the values of -D, the lines and names that compilers quote,
// the names that a source calls, and what drivers printed about the cases of a probe file.
Report without_source(Report report);

}  // namespace clprobe
