#pragma once

// Which types a launch's memory holds, so that rounding and padding can be told from a wrong value.

#include <cstdint>
#include <string>
#include <vector>

#include "clprobe/trial.h"
#include "recording/recording.h"
#include "replay/leeway.h"

namespace clprobe {

// The scalars of one element of an array. Bytes that none of them covers are padding.
struct TypeLayout {
  struct Scalar {
    std::uint64_t offset = 0;
    Element type = Element::u8;

    bool operator==(const Scalar&) const = default;
  };
  std::vector<Scalar> scalars;  // in order; none if the type is not known
  std::uint64_t size = 0;
  std::uint64_t alignment = 1;

  bool is_known() const { return !scalars.empty(); }
  bool operator==(const TypeLayout&) const = default;
};

// One for each memory of the launch. `source` and `options` are those of its program.
std::vector<TypeLayout> memory_layouts(const SavedLaunch& launch, const Leeway& leeway,
                                       const std::string& source, const std::string& options);

}  // namespace clprobe
