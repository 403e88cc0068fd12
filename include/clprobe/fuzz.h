#pragma once

// What `fuzz` tried and found. Each fault is also a probe among its device's features.

#include <cstdint>
#include <string>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

struct FuzzFault {
  std::string probe;
  std::vector<std::string> shape;  // what the reduced kernel is made of
  std::uint64_t kernels = 1;       // that were reduced to this shape
  std::string source;              // of the first of them, reduced
  std::string file;                // where --keep put it; empty without
  UnknownFields unknown;

  bool operator==(const FuzzFault&) const = default;
  static void fields(auto& self, auto& field) {
    field("probe", self.probe, kId);
    field("shape", self.shape, kNotRedacted);
    field("kernels", self.kernels);
    field("source", self.source, kNotRedacted);
    field("file", self.file);
  }
};

struct FuzzedDevice {
  std::string device;  // its id
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;
  std::uint64_t undecided = 0;  // they stalled, or failed only once
  double seconds = 0;
  std::vector<FuzzFault> faults;
  UnknownFields unknown;

  bool operator==(const FuzzedDevice&) const = default;
  static void fields(auto& self, auto& field) {
    field("device", self.device, kId);
    field("passed", self.passed);
    field("failed", self.failed);
    field("undecided", self.undecided);
    field("seconds", self.seconds);
    field("faults", self.faults);
  }
};

struct Fuzz {
  std::vector<FuzzedDevice> devices;
  UnknownFields unknown;

  bool operator==(const Fuzz&) const = default;
  static void fields(auto& self, auto& field) { field("devices", self.devices); }
};

}  // namespace clprobe
