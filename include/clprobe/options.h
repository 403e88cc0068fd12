#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/record.h"

namespace clprobe {

// What the user asked of a run on live devices. A report records it.
struct RunOptions {
  std::vector<std::string> devices;  // -d selectors; none means every device
  std::vector<std::string> probes;   // none means the default set
  std::vector<std::string> skip;
  std::vector<std::string> user_probes;  // the ids of the probes that --probe-file added
  // By limit probe, the sizes that a policy needs. Each is tried itself, besides the figure.
  std::map<std::string, std::vector<std::uint64_t>> required_sizes;
  // The ids of limit probes and cases that are known to crash or hang. On a GPU they run last.
  std::vector<std::string> run_last;
  double timeout = 10;      // seconds for one launch or query
  double probe_time = 300;  // seconds for one probe's search
  std::optional<std::uint64_t> memory_budget;
  // Caps the default budget of devices that use the host's memory. A baseline's run sets it.
  std::optional<std::uint64_t> host_memory_budget;
  bool deep = false;
  bool beyond = false;
  bool thorough = false;
  bool fresh_workers = false;
  std::uint32_t seed = 1;
  UnknownFields unknown;

  bool operator==(const RunOptions&) const = default;
  static void fields(auto& self, auto& field) {
    field("devices", self.devices, kInBaseline);
    field("probes", self.probes, kId, kInBaseline);
    field("skip", self.skip, kId, kInBaseline);
    field("user_probes", self.user_probes, kId, kInBaseline);
    field("required_sizes", self.required_sizes);
    field("run_last", self.run_last, kId, kInBaseline);
    field("timeout", self.timeout);
    field("probe_time", self.probe_time);
    field("memory_budget", self.memory_budget, kInBaseline);
    field("host_memory_budget", self.host_memory_budget, kInBaseline);
    field("deep", self.deep, kInBaseline);
    field("beyond", self.beyond, kInBaseline);
    field("thorough", self.thorough);
    field("fresh_workers", self.fresh_workers);
    field("seed", self.seed);
  }
};

}  // namespace clprobe
