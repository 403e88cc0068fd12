#pragma once

#include <map>
#include <string>

#include "clprobe/record.h"

namespace clprobe {

// The machine, as far as it bears on what drivers do.
struct Host {
  std::string os;
  std::string architecture;
  std::string loader;        // the ICD loader's name and version, or its library; empty if unknown
  std::string loader_error;  // why no loader could be loaded
  std::map<std::string, std::string> variables;  // those set that steer drivers
  UnknownFields unknown;

  bool operator==(const Host&) const = default;
  static void fields(auto& self, auto& field) {
    field("os", self.os);
    field("architecture", self.architecture);
    field("loader", self.loader);
    field("loader_error", self.loader_error);
    field("variables", self.variables);
  }
};

}  // namespace clprobe
