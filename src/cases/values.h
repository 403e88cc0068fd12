#pragma once

// The data in a header: `float4 1 2 3 4`, `uint[64] pattern`, `image2d[8x8] pattern`.

#include <cstdint>
#include <string>
#include <string_view>

#include "cases/case.h"

namespace clprobe {

struct ValueType {
  Element element = Element::u32;
  std::uint64_t width = 1;  // of a vector
};

// Refuses the line unless `name` is a scalar or vector type of OpenCL C.
ValueType value_type(std::string_view name, const HeaderLine& line);

struct Values {
  Memory shape;  // an object of the right kind and size, with nothing in it
  Span data;
  ValueType type;
  std::uint64_t items = 0;  // scalars, vectors or pixels
  bool given = false;       // whether values followed the type
};

// A last word that is not full is filled up with `padding`.
Values read_values(std::string_view text, const HeaderLine& line, std::uint32_t seed,
                   std::uint8_t padding = 0);

}  // namespace clprobe
