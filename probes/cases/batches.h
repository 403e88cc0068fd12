#pragma once

// Building is most of an audit's time, so cases share programs, and rows a kernel too.

#include <cstdint>
#include <vector>

#include "cases/case.h"

namespace clprobe {

using Batch = std::vector<const Case*>;

// More would leave other workers idle, and make each split dearer.
inline constexpr std::size_t kLargestBatch = 48;

// Groups the cases that can be built together.
std::vector<Batch> plan_batches(const std::vector<const Case*>& cases, const Properties& device,
                                std::size_t largest = kLargestBatch);

// A trial for each case, all with one program.
std::vector<Trial> batch_trials(const Batch& batch, const Properties& device,
                                std::uint32_t run_seed);

}  // namespace clprobe
