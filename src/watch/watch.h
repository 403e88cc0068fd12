#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clprobe/report.h"
#include "watch/command.h"
#include "watch/judge.h"

namespace clprobe {

struct WatchJob {
  std::vector<std::string> command;
  bool sync = false;
  bool with_source = false;
  std::optional<Report> audit;  // whose limits replace the reported ones
  std::vector<OtherMachine> others;
  RunOptions options;
};

struct WatchResult {
  Report report;  // the inventory, with `watch` set
  CommandEnd end;
};

// Runs the command to its end.
WatchResult run_watched(const WatchJob& job);

}  // namespace clprobe
