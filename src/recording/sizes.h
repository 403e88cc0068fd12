#pragma once

// Sizes that cannot overflow. The interposer uses these too.

#include <cstdint>
#include <optional>
#include <vector>

#include "recording/recording.h"

namespace clprobe {

// Empty if a factor is zero or the product is above `most`.
std::optional<std::uint64_t> product_within(const std::vector<std::uint64_t>& factors,
                                            std::uint64_t most);

// The bytes of its pixels. Empty for an unknown type or format, and for sizes that cannot be.
std::optional<std::uint64_t> image_bytes(const SavedImage& image);

}  // namespace clprobe
