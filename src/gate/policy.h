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
  std::vector<std::string> features;
  std::vector<std::string> extensions;
  std::optional<Version> opencl;
};

struct Waiver {
  std::string finding;
  std::string subject;  // empty for any
  std::string device;   // as -d; empty for any
  std::string reason;
  std::optional<std::chrono::year_month_day> until;  // the last day on which it holds
  std::uint32_t line = 0;
};

struct Policy {
  std::vector<Requirement> requirements;
  std::map<std::string, Severity> severities;  // by finding id
  std::vector<Waiver> waivers;
};

// Throws UserError, naming `file`, the line and the nearest valid name, at the first mistake.
Policy parse_policy(std::string_view pasted, const std::string& file);

}  // namespace clprobe
