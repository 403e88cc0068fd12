#pragma once

// One row for each thing that a device limits.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "clprobe/needs.h"
#include "clprobe/probe.h"

namespace clprobe {

struct ResourceInfo {
  std::optional<Resource> resource;  // empty if no kernel's needs are held against it
  std::string_view cause;            // of its findings
  std::string_view what;             // follows a quantity
  std::string_view probes;           // the first of them that an audit ran corrects the figure
  // The rest follows from the probes and from the specification's minimums.
  std::vector<ProbeInfo> probe_infos;  // never empty: without a probe, one stands for the figure
  std::string_view property;           // empty if no query gives the limit
  std::size_t element = 0;             // where the property is a list
  std::string_view unit;
  // The least that a device of the full profile has in OpenCL 1.2; zero if that is not checked.
  std::uint64_t minimum = 0;

  bool needs_images() const { return cause.starts_with("image") || cause == "samplers"; }
};

std::span<const ResourceInfo> resource_infos();
const ResourceInfo& info_of(Resource resource);
// The first row for each figure that devices report.
std::vector<const ResourceInfo*> reported_limits();

// Null if this release has no such probe.
const ProbeInfo* known_probe(std::string_view id);

// "It needs about 16 KiB of local memory (an estimate from 1:0)".
std::string need_text(const Need& need);

}  // namespace clprobe
