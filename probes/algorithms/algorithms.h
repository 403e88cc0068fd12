#pragma once

// Small kernels in the shapes that real programs use. Each has a file here, in which $T stands for
// the type of its data, $N for the side of its group and $NAME for the kernel's name, and a plain
// reference on the host. All data are small whole numbers, so floats give exact results too.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "clprobe/trial.h"

namespace clprobe {

using WholeNumbers = std::vector<std::int64_t>;

struct WorkloadArgument {
  enum Role {
    input,
    output,
    zeroed_output,  // the kernel adds to it, or leaves a part as it is
    value,
  };

  Role role = input;
  WholeNumbers numbers;
  std::optional<Element> element;  // where that is not $T
};

// One launch of an algorithm, with the right results.
struct Workload {
  std::vector<std::size_t> global;
  std::vector<WorkloadArgument> arguments;
};

struct WorkloadTerms {
  std::size_t n = 0;
  Element element = Element::i32;
  std::uint32_t seed = 0;

  // Numbers from 0 up to `end`, others at each call.
  WholeNumbers draw(std::size_t count, std::uint32_t end = 100);
};

struct Algorithm {
  std::string_view id;  // with '_' for '-', the name of its file too
  std::string_view title;
  Workload (*workload)(WorkloadTerms);
  // The default audit tries the first of each, and --deep each of the others.
  std::vector<Element> types;
  std::vector<std::size_t> sides;
};

const std::vector<Algorithm>& algorithms();

}  // namespace clprobe
