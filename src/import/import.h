#pragma once

#include <string_view>

#include "clprobe/report.h"

namespace clprobe {

// Reads a saved report, any form of clinfo's output or an application's listing from decoded text,
// whatever surrounds it. Throws UserError, naming the cause, if the text holds none of them.
Report import_report(std::string_view text);

}  // namespace clprobe
