#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "catalog/properties.h"

namespace clprobe {

struct Decoded {
  std::optional<Value> value;
  std::string flaw;  // how the bytes break the type; they may have a value all the same
};

// A driver's answer as the Value that the row's type names. Safe on any bytes.
Decoded decode_answer(const PropertyInfo& info, std::span<const std::uint8_t> bytes);

}  // namespace clprobe
