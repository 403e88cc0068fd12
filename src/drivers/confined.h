#pragma once

// What a confined worker is given, so that its driver works: files, devices and variables.

#include <string>
#include <vector>

#include "drivers/icd.h"
#include "system/confinement.h"

namespace clprobe {

// To start a worker with, in place of the route's own environment.
EnvironmentChanges confined_environment(const Route& route, const Confinement& confinement);

// The files and folders that belong to the driver at this path. None of them holds `home`.
std::vector<std::string> installation_of(const std::string& library, const std::string& home);

}  // namespace clprobe
