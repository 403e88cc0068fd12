#pragma once

// What a project needs of its devices, and what it has decided to live with. See docs/gate.md.

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/finding.h"
#include "clprobe/properties.h"

namespace clprobe {

struct Requirement {
  std::string device;  // as -d; empty for every device
  std::map<std::string, std::uint64_t> limits;
  std::map<std::string, std::uint64_t> reported_at_most;
  std::vector<std::string> features;  // probes and cases
  std::vector<std::string> extensions;
  std::optional<Version> opencl;
};

struct Waiver {
  std::string finding;
  std::string subject;  // empty for any
  std::string cause;    // empty for any
  std::string device;   // as -d; empty for any
  std::string reason;
  std::optional<std::chrono::year_month_day> until;  // the last day on which it holds
  std::uint32_t line = 0;
};

struct Policy {
  std::vector<Requirement> requirements;
  std::map<std::string, Severity> severities;  // by the id of a finding, a probe or a case
  std::vector<Waiver> waivers;

  // By limit probe, in order, for RunOptions.
  std::map<std::string, std::vector<std::uint64_t>> required_sizes() const;
};

// Throws UserError, naming `file`, the line and the nearest valid name, at the first mistake.
// `saved_ids` are feature probes and cases that a saved report has, and this release may not.
Policy parse_policy(std::string_view pasted, const std::string& file,
                    const std::vector<std::string>& saved_ids = {});

}  // namespace clprobe
