#pragma once

// One row for each thing that a device limits.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "clprobe/needs.h"

namespace clprobe {

struct ResourceInfo {
  Resource resource;
  std::string_view cause;  // of its findings
  std::string_view unit;
  std::string_view what;      // follows a quantity
  std::string_view probes;    // the first of these that an audit ran corrects the figure
  std::string_view property;  // without CL_DEVICE_; empty if no query gives the limit
  // The least that a device of the full profile has in OpenCL 1.2; zero if that is not checked.
  std::uint64_t minimum = 0;
  std::size_t element = 0;  // where the property is a list

  bool needs_images() const { return cause.starts_with("image") || cause == "samplers"; }
};

std::span<const ResourceInfo> resource_infos();
const ResourceInfo& info_of(Resource resource);

// "It needs about 16 KiB of local memory (an estimate from 1:0)".
std::string need_text(const Need& need);

}  // namespace clprobe
