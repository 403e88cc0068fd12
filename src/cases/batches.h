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

// PoCL compiles each kernel at its first launch, so one kernel for all rows is far cheaper there.
// Mesa without its cache compiles a kernel at every launch, so that one would be far dearer.
enum class Rows { in_one_kernel, apart };

// A trial for each case, all with one program.
std::vector<Trial> batch_trials(const Batch& batch, const Properties& device,
                                std::uint32_t run_seed, Rows rows);

}  // namespace clprobe
