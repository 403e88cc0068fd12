#pragma once

// The least figures that the specification allows a device to report.

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "clprobe/properties.h"

namespace clprobe {

// For OpenCL 1.0, 1.1, 1.2, 2.x and 3.x; 0 where there is no minimum.
using ByEdition = std::array<std::uint64_t, 5>;

// What a minimum depends on. All but images are mandatory in 2.x and optional in 3.x.
enum class Given { nothing, images, read_write_images, variables, pipes, device_enqueue };

struct Minimum {
  std::string_view property;  // without CL_DEVICE_
  Given given;
  ByEdition full;
  std::optional<ByEdition> embedded;  // where it differs

  std::uint64_t figure(Version version, bool is_full_profile) const;
};

std::span<const Minimum> specified_minimums();
// By the property's whole name. Null if it has none.
const Minimum* find_minimum(std::string_view property);

}  // namespace clprobe
