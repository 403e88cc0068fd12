#pragma once

// Keeping a worker that runs a stranger's code away from the user's files, other processes and the
// network. docs/replay.md says what is promised.

#include <string>
#include <vector>

#include "system/process.h"

namespace clprobe {

// Both folders must exist.
struct Confinement {
  std::string readable;  // holds the recording's contents
  // The one folder that may be written. It can come to hold plain files and folders only, of any
  // size. It is removed if clprobe is killed while the worker lives.
  std::string scratch;
};

// As a clause; empty if workers can be confined here.
std::string why_not_confinable();

// What a driver needs besides. A path that does not exist is passed over.
struct DriverFiles {
  std::vector<std::string> readable;  // files, and folders with all that they hold
  std::vector<std::string> devices;
};

// A ChildProcess that is given these variables confines itself before it does anything else, or
// ends. Throws UserError on a system that has no confinement at all.
EnvironmentChanges confining_variables(const Confinement& confinement, const DriverFiles& driver);

}  // namespace clprobe
