#include "catalog/minimums.h"

#include <algorithm>
#include <string>

#include "model/units.h"

namespace clprobe {
namespace {

constexpr ByEdition from_edition(std::size_t first, std::uint64_t figure) {
  ByEdition figures{};
  for (std::size_t i = first; i < figures.size(); ++i) figures.at(i) = figure;
  return figures;
}
constexpr ByEdition always(std::uint64_t figure) { return from_edition(0, figure); }
constexpr ByEdition from_1_2(std::uint64_t figure) { return from_edition(2, figure); }
constexpr ByEdition from_2_0(std::uint64_t figure) { return from_edition(3, figure); }

constexpr Minimum kMinimums[] = {
    {"MAX_COMPUTE_UNITS", Given::nothing, always(1)},
    {"MAX_WORK_ITEM_DIMENSIONS", Given::nothing, always(3)},
    {"MAX_WORK_GROUP_SIZE", Given::nothing, always(1)},
    // The rules also ask for a share of the global memory.
    {"MAX_MEM_ALLOC_SIZE",
     Given::nothing,
     {128 * kMiB, 128 * kMiB, 128 * kMiB, 32 * kMiB, 32 * kMiB},
     ByEdition{kMiB, kMiB, kMiB, 32 * kMiB, 32 * kMiB}},
    {"MAX_PARAMETER_SIZE", Given::nothing, {256, 1024, 1024, 1024, 1024}, always(256)},
    {"MEM_BASE_ADDR_ALIGN", Given::nothing, from_edition(1, 1024), from_edition(1, 512)},
    {"MIN_DATA_TYPE_ALIGN_SIZE", Given::nothing, {0, 128}},
    {"MAX_CONSTANT_BUFFER_SIZE", Given::nothing, always(64 * kKiB), always(kKiB)},
    {"MAX_CONSTANT_ARGS", Given::nothing, always(8), always(4)},
    {"LOCAL_MEM_SIZE", Given::nothing, {16384, 32768, 32768, 32768, 32768}, always(kKiB)},
    {"PRINTF_BUFFER_SIZE", Given::nothing, from_1_2(kMiB), from_1_2(kKiB)},
    {"MAX_NAMED_BARRIER_COUNT_KHR", Given::nothing, from_2_0(8)},
    {"MAX_READ_IMAGE_ARGS", Given::images, always(128), always(8)},
    {"MAX_WRITE_IMAGE_ARGS", Given::images, {8, 8, 8, 64, 64}, ByEdition{1, 1, 1, 8, 8}},
    {"MAX_READ_WRITE_IMAGE_ARGS", Given::read_write_images, from_2_0(64), from_2_0(8)},
    {"IMAGE2D_MAX_WIDTH", Given::images, {8192, 8192, 8192, 16384, 16384}, always(2048)},
    {"IMAGE2D_MAX_HEIGHT", Given::images, {8192, 8192, 8192, 16384, 16384}, always(2048)},
    {"IMAGE3D_MAX_WIDTH", Given::images, always(2048), from_2_0(2048)},
    {"IMAGE3D_MAX_HEIGHT", Given::images, always(2048), from_2_0(2048)},
    {"IMAGE3D_MAX_DEPTH", Given::images, always(2048), from_2_0(2048)},
    {"IMAGE_MAX_BUFFER_SIZE", Given::images, from_1_2(65536), from_1_2(2048)},
    {"IMAGE_MAX_ARRAY_SIZE", Given::images, from_1_2(2048), from_1_2(256)},
    {"MAX_SAMPLERS", Given::images, always(16), always(8)},
    {"MAX_GLOBAL_VARIABLE_SIZE", Given::variables, from_2_0(64 * kKiB)},
    {"MAX_PIPE_ARGS", Given::pipes, from_2_0(16)},
    {"PIPE_MAX_ACTIVE_RESERVATIONS", Given::pipes, from_2_0(1)},
    {"PIPE_MAX_PACKET_SIZE", Given::pipes, from_2_0(1024)},
    {"QUEUE_ON_DEVICE_PREFERRED_SIZE", Given::device_enqueue, from_2_0(16 * kKiB)},
    {"QUEUE_ON_DEVICE_MAX_SIZE", Given::device_enqueue, from_2_0(256 * kKiB), from_2_0(64 * kKiB)},
    {"MAX_ON_DEVICE_QUEUES", Given::device_enqueue, from_2_0(1)},
    {"MAX_ON_DEVICE_EVENTS", Given::device_enqueue, from_2_0(1024)},
};

}  // namespace

std::uint64_t Minimum::figure(Version version, bool is_full_profile) const {
  constexpr Version kLaterEditions[] = {{1, 1}, {1, 2}, {2, 0}, {3, 0}};
  const auto edition =
      std::ranges::count_if(kLaterEditions, [&](Version first) { return version >= first; });
  return (is_full_profile ? full : embedded.value_or(full)).at(edition);
}

std::span<const Minimum> specified_minimums() { return kMinimums; }

const Minimum* find_minimum(std::string_view property) {
  for (const Minimum& minimum : kMinimums) {
    if (property == "CL_DEVICE_" + std::string(minimum.property)) return &minimum;
  }
  return nullptr;
}

}  // namespace clprobe
