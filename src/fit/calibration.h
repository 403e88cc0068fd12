#pragma once

// Whether a device's per-kernel figures are true, found from kernels of known size.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "clprobe/kernel.h"
#include "clprobe/outcome.h"

namespace clprobe {

// The kernels. They are built and asked about, and never run.
std::string calibration_source();

// These three take what a driver said of those kernels.
QueryTrust local_query_trust(const std::vector<KernelFacts>& kernels);
// `inflated` is only a suspicion here: it stands if a build without optimisation is reliable.
QueryTrust private_query_trust(const std::vector<KernelFacts>& kernels);
std::optional<std::uint64_t> small_kernel_group(const std::vector<KernelFacts>& kernels);

}  // namespace clprobe
