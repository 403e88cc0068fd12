#pragma once

// The options that commands share.

#include <vector>

#include "cli/command.h"
#include "clprobe/options.h"

namespace clprobe {

// Takes ids between commas. `require_known` throws UserError for one that is no `what`.
Option id_list_option(std::string names, std::string help, const std::string& what,
                      void (*require_known)(const std::string&), std::vector<std::string>& target);
Option memory_budget_option(RunOptions& options);
Option seconds_option(std::string names, std::string help, double& target);
Option seed_option(std::string help, RunOptions& options);

// -d and -v: for every command that has devices, live or from a file.
std::vector<Option> device_options(RunOptions& options);

// --timeout: for every command that talks to drivers.
std::vector<Option> driver_options(RunOptions& options);

// --probe, --skip, --memory-budget, --beyond and the rest: for commands that run probes.
std::vector<Option> probe_options(RunOptions& options);

// One of those; `repro` takes it too.
Option probe_file_option(RunOptions& options);

}  // namespace clprobe
