#pragma once

#include <map>
#include <string>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

// A file under /dev through which drivers reach a GPU.
struct DeviceNode {
  std::string path;
  bool accessible = true;  // this user may read and write it
  std::string group;       // whose members may; empty if belonging to its group would not help
  UnknownFields unknown;

  bool operator==(const DeviceNode&) const = default;
  static void fields(auto& self, auto& field) {
    field("path", self.path, kInBaseline);
    field("accessible", self.accessible, kInBaselineIfSet);
    field("group", self.group, kInBaseline);
  }
};

// The machine, as far as it bears on what drivers do.
struct Host {
  std::string os;
  std::string architecture;
  std::string loader;        // the ICD loader's name and version, or its library; empty if unknown
  std::string loader_error;  // why no loader could be loaded
  std::map<std::string, std::string> variables;         // those set that steer drivers
  std::map<std::string, std::string> worker_variables;  // those that clprobe set for its workers
  std::vector<std::string> layers;  // the libraries that the loader put in front of the drivers
  std::vector<std::string> icd_files;
  std::vector<DeviceNode> device_nodes;
  UnknownFields unknown;

  bool operator==(const Host&) const = default;
  static void fields(auto& self, auto& field) {
    field("os", self.os);
    field("architecture", self.architecture);
    field("loader", self.loader);
    field("loader_error", self.loader_error);
    field("variables", self.variables, kInBaseline);
    field("worker_variables", self.worker_variables);
    field("layers", self.layers);
    field("icd_files", self.icd_files);
    field("device_nodes", self.device_nodes, kInBaseline);
  }
};

}  // namespace clprobe
