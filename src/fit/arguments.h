#pragma once

// A kernel's arguments, each given as its declaration without a name: "__constant float *".

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace clprobe {

// The least that a driver counts for a sampler.
inline constexpr std::uint64_t kSamplerBytes = 4;

using TypeSizes = std::map<std::string, std::uint64_t>;

struct ArgumentCounts {
  std::uint64_t constant = 0;
  std::uint64_t local = 0;
  std::uint64_t read_images = 0;
  std::uint64_t write_images = 0;
  std::uint64_t read_write_images = 0;
  std::uint64_t samplers = 0;
  std::uint64_t bytes = 0;           // of those whose size is known
  std::vector<std::string> unsized;  // the others: the source's own types, which `sizes` lacks
};

ArgumentCounts count_arguments(const std::vector<std::string>& arguments,
                               std::uint64_t pointer_bytes, const TypeSizes& sizes = {});

}  // namespace clprobe
