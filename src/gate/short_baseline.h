#pragma once

#include <string>

#include "clprobe/report.h"

namespace clprobe {

// A report with only what is compared, one line for each property and result, so that two runs on
// one machine give the same text. It reads as any other report.
std::string short_baseline(Report report);

}  // namespace clprobe
