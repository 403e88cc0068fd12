#include <fcntl.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "drivers/host.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace clprobe {
namespace {

utsname kernel_names() {
  utsname names{};
  uname(&names);
  return names;
}

bool is_gpu_node(const std::string& name) {
  const auto is_numbered = [&](std::string_view stem) {
    return name.starts_with(stem) && name.size() > stem.size() &&
           name.find_first_not_of("0123456789", stem.size()) == std::string::npos;
  };
  return is_numbered("renderD") || is_numbered("nvidia") || is_numbered("mali") || name == "kfd" ||
         name == "nvidiactl" || name == "nvidia-uvm" || name == "kgsl-3d0" || name == "dxg";
}

// The node is never opened: that alone can wake a card or stall in its kernel driver.
DeviceNode describe_node(const std::string& path) {
  DeviceNode node{path, faccessat(AT_FDCWD, path.c_str(), R_OK | W_OK, AT_EACCESS) == 0};
  constexpr mode_t kGroupAccess = S_IRGRP | S_IWGRP;
  struct stat status {};
  if (!node.accessible && stat(path.c_str(), &status) == 0 && status.st_gid != 0 &&
      (status.st_mode & kGroupAccess) == kGroupAccess) {
    const group* owner = getgrgid(status.st_gid);
    node.group = owner != nullptr ? owner->gr_name : std::to_string(status.st_gid);
  }
  return node;
}

}  // namespace

std::string host_os() {
  const utsname names = kernel_names();
  return std::string(names.sysname) + " " + names.release;
}

std::string host_architecture() { return kernel_names().machine; }

std::vector<std::string> host_environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::vector<DeviceNode> gpu_device_nodes(const std::string& dev_folder) {
  std::vector<DeviceNode> nodes;
  for (const std::string& folder : {dev_folder, dev_folder + "/dri"}) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      if (is_gpu_node(entry->path().filename())) nodes.push_back(describe_node(entry->path()));
    }
  }
  std::ranges::sort(nodes, {}, &DeviceNode::path);
  return nodes;
}

}  // namespace clprobe
