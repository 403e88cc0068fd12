#include "fit/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "clprobe/trial.h"
#include "model/lists.h"
#include "model/units.h"

namespace clprobe {
namespace {

struct KnownArray {
  std::string_view kernel;
  std::uint64_t bytes;
  bool barrier;
};

// Each list starts with two sizes of one kernel. The local ones fit the embedded profile's 1 KiB.
constexpr std::array<KnownArray, 2> kLocalArrays{
    {{"local_small", 256, true}, {"local_large", 768, true}}};
// A compiler may vectorise a kernel without a barrier, and count the array once for each lane.
constexpr std::array<KnownArray, 3> kPrivateArrays{{{"private_small", 2 * kKiB, true},
                                                    {"private_large", 4 * kKiB, true},
                                                    {"private_free", 4 * kKiB, false}}};
constexpr std::uint64_t kMostOverhead = 512;

// The indexes come from memory, so that no compiler can do without the array.
std::string kernel_with(const KnownArray& array, std::string_view space) {
  return fmt::format(
      "__kernel void {0}(__global uint *data, uint count) {{\n"
      "  {1} uint array[{2}];\n"
      "  for (uint i = 0; i < count; i++) array[data[i] % {2}] = i;\n"
      "  {3}\n"
      "  data[get_global_id(0)] = array[data[get_global_id(0)] % {2}];\n"
      "}}\n",
      array.kernel, space, array.bytes / kWordBytes,
      array.barrier ? "barrier(CLK_LOCAL_MEM_FENCE);" : "");
}

using KernelQuery = std::optional<std::uint64_t> KernelFacts::*;

std::optional<std::uint64_t> reading_of(const std::vector<KernelFacts>& kernels,
                                        const KnownArray& array, KernelQuery query) {
  const KernelFacts* found = find_in(kernels, array.kernel, &KernelFacts::name);
  return found == nullptr ? std::nullopt : found->*query;
}

QueryTrust trust_in(const std::vector<KernelFacts>& kernels, std::span<const KnownArray> arrays,
                    KernelQuery query) {
  std::vector<std::uint64_t> readings;
  for (const KnownArray& array : arrays) {
    const std::optional<std::uint64_t> reading = reading_of(kernels, array, query);
    if (!reading) return {.trust = Trust::useless, .evidence = "gives no answer"};
    readings.push_back(*reading);
  }
  const auto evidence = [&](std::size_t i) {
    return fmt::format("gives {} for an array of {}", quantity(readings[i], "bytes"),
                       quantity(arrays[i].bytes, "bytes"));
  };
  if (readings[1] <= readings[0])
    return {.trust = Trust::useless, .evidence = evidence(readings[1] < arrays[1].bytes ? 1 : 0)};
  const std::uint64_t step = arrays[1].bytes - arrays[0].bytes;
  const std::uint64_t factor =
      std::max<std::uint64_t>(1, (readings[1] - readings[0] + step / 2) / step);

  QueryTrust found{factor == 1 ? Trust::reliable : Trust::scaled, factor, kMostOverhead};
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const std::uint64_t expected = arrays[i].bytes * factor;
    if (readings[i] < expected || readings[i] - expected > kMostOverhead) {
      return {.trust = readings[i] < arrays[i].bytes ? Trust::useless : Trust::inflated,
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
  for (const KnownArray& array : kLocalArrays) source += kernel_with(array, "__local");
  for (const KnownArray& array : kPrivateArrays) source += kernel_with(array, "__private");
  return source;
}

QueryTrust local_query_trust(const std::vector<KernelFacts>& kernels) {
  QueryTrust found = trust_in(kernels, kLocalArrays, &KernelFacts::local_bytes);
  if (found.trust == Trust::inflated) found.trust = Trust::useless;
  return found;
}

QueryTrust private_query_trust(const std::vector<KernelFacts>& kernels) {
  return trust_in(kernels, kPrivateArrays, &KernelFacts::private_bytes);
}

std::optional<std::uint64_t> small_kernel_group(const std::vector<KernelFacts>& kernels) {
  return reading_of(kernels, kLocalArrays.front(), &KernelFacts::work_group_size);
}

}  // namespace clprobe
