#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/report.h"
#include "recording/recording.h"
#include "system/files.h"
#include "watch/command.h"
#include "watch/judge.h"

namespace clprobe {

struct WatchJob {
  std::vector<std::string> command;
  bool sync = false;
  bool with_source = false;
  std::optional<std::uint64_t> record_size;  // if set, launches are saved, with so much memory
  std::optional<Report> audit;               // whose limits replace the reported ones
  std::vector<OtherMachine> others;
  RunOptions options;
};

struct WatchedLaunches {
  Recording recording;
  std::string contents;                     // the folder that has a file for each ContentId
  std::unique_ptr<TemporaryFolder> folder;  // that holds it; end_like() would leave it behind
};

struct WatchResult {
  Report report;  // the inventory, with `watch` set
  CommandEnd end;
  std::optional<WatchedLaunches> launches;
};

// Runs the command to its end.
WatchResult run_watched(const WatchJob& job);

}  // namespace clprobe
