#include "fit/calibration.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "clprobe/trial.h"
#include "model/units.h"

namespace clprobe {
namespace {

struct Gauge {
  std::string_view kernel;
  std::uint64_t bytes;
  bool barrier;
};

// Each list starts with two sizes of one kernel. The local ones fit the embedded profile's 1 KiB.
constexpr std::array<Gauge, 2> kLocalGauges{
    {{"local_small", 256, true}, {"local_large", 768, true}}};
// A compiler may vectorise a kernel without a barrier, and count the array once for each lane.
constexpr std::array<Gauge, 3> kPrivateGauges{{{"private_small", 2 * kKiB, true},
                                               {"private_large", 4 * kKiB, true},
                                               {"private_free", 4 * kKiB, false}}};
constexpr std::uint64_t kMostOverhead = 512;

// The indexes come from memory, so that no compiler can do without the array.
std::string gauge_kernel(const Gauge& gauge, std::string_view space) {
  return fmt::format(
      "__kernel void {0}(__global uint *data, uint count) {{\n"
      "  {1} uint array[{2}];\n"
      "  for (uint i = 0; i < count; i++) array[data[i] % {2}] = i;\n"
      "  {3}\n"
      "  data[get_global_id(0)] = array[data[get_global_id(0)] % {2}];\n"
      "}}\n",
      gauge.kernel, space, gauge.bytes / kWordBytes,
      gauge.barrier ? "barrier(CLK_LOCAL_MEM_FENCE);" : "");
}

using KernelQuery = std::optional<std::uint64_t> KernelFacts::*;

std::optional<std::uint64_t> reading_of(const std::vector<KernelFacts>& kernels, const Gauge& gauge,
                                        KernelQuery query) {
  const auto found = std::find_if(kernels.begin(), kernels.end(), [&](const KernelFacts& kernel) {
    return kernel.name == gauge.kernel;
  });
  return found == kernels.end() ? std::nullopt : (*found).*query;
}

QueryTrust gauge_query(const std::vector<KernelFacts>& kernels, std::span<const Gauge> gauges,
                       KernelQuery query) {
  std::vector<std::uint64_t> readings;
  for (const Gauge& gauge : gauges) {
    const std::optional<std::uint64_t> reading = reading_of(kernels, gauge, query);
    if (!reading) return {.trust = Trust::useless, .evidence = "gives no answer"};
    readings.push_back(*reading);
  }
  const auto evidence = [&](std::size_t i) {
    return fmt::format("gives {} for an array of {}", quantity(readings[i], "bytes"),
                       quantity(gauges[i].bytes, "bytes"));
  };
  if (readings[1] <= readings[0])
    return {.trust = Trust::useless, .evidence = evidence(readings[1] < gauges[1].bytes ? 1 : 0)};
  const std::uint64_t step = gauges[1].bytes - gauges[0].bytes;
  const std::uint64_t factor =
      std::max<std::uint64_t>(1, (readings[1] - readings[0] + step / 2) / step);

  QueryTrust found{factor == 1 ? Trust::reliable : Trust::scaled, factor, kMostOverhead};
  for (std::size_t i = 0; i < gauges.size(); ++i) {
    const std::uint64_t expected = gauges[i].bytes * factor;
    if (readings[i] < expected || readings[i] - expected > kMostOverhead) {
      return {.trust = readings[i] < gauges[i].bytes ? Trust::useless : Trust::inflated,
              .evidence = evidence(i)};
    }
    found.overhead = std::min(found.overhead, readings[i] - expected);
  }
  if (factor > 1) found.evidence = evidence(1);
  return found;
}

}  // namespace

std::string calibration_source() {
  std::string source;
  for (const Gauge& gauge : kLocalGauges) source += gauge_kernel(gauge, "__local");
  for (const Gauge& gauge : kPrivateGauges) source += gauge_kernel(gauge, "__private");
  return source;
}

QueryTrust local_query_trust(const std::vector<KernelFacts>& kernels) {
  QueryTrust found = gauge_query(kernels, kLocalGauges, &KernelFacts::local_bytes);
  if (found.trust == Trust::inflated) found.trust = Trust::useless;
  return found;
}

QueryTrust private_query_trust(const std::vector<KernelFacts>& kernels) {
  return gauge_query(kernels, kPrivateGauges, &KernelFacts::private_bytes);
}

std::optional<std::uint64_t> small_kernel_group(const std::vector<KernelFacts>& kernels) {
  return reading_of(kernels, kLocalGauges.front(), &KernelFacts::work_group_size);
}

}  // namespace clprobe
