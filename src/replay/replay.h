#pragma once

#include <map>
#include <optional>
#include <string>

#include "audit/wrong_launch.h"
#include "clprobe/report.h"
#include "recording/recording.h"

namespace clprobe {

struct ReplayTerms {
  std::string kernel;                 // empty for all
  std::optional<std::string> source;  // in place of that kernel's, with its headers in place
  bool trusted = false;               // its workers need not be confined
};

struct ReplayResult {
  Report report;                                      // the inventory, with `replay` set
  std::map<std::string, WrongLaunch> wrong_launches;  // by kernel, for each fault of a driver
};

// Throws UserError unless a replay on those terms is safe here. Call it before any other work.
void require_confinement(const ReplayTerms& terms);

// `folder` has the recording's contents.
ReplayResult replay(const Recording& recording, const std::string& folder, const ReplayTerms& terms,
                    const RunOptions& options);

}  // namespace clprobe
