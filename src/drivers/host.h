#pragma once

#include <string>
#include <vector>

#include "clprobe/host.h"

namespace clprobe {

// In `Host::os`, it comes before the version of Wine.
inline constexpr const char* kWineMark = "(Wine ";

// Everything about the host but its loader.
Host describe_host(const std::vector<std::string>& icd_files);

// The parts that each operating system supplies.
std::string host_os();
std::string host_architecture();
std::vector<std::string> host_environment();  // "NAME=value"
std::vector<DeviceNode> gpu_device_nodes(const std::string& dev_folder = "/dev");

}  // namespace clprobe
