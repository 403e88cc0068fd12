#pragma once

#include "clprobe/report.h"

namespace clprobe {

// The report without the user's code in its `kernel` and `watch` sections: the values of -D, the
// lines that compilers quote, and the names that a source calls.
Report without_source(Report report);

}  // namespace clprobe
