// The specification's minimums, by the device's own version and profile.

#include <CL/cl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "catalog/value_text.h"
#include "model/units.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

// For OpenCL 1.0, 1.1, 1.2, 2.x and 3.x; 0 where there is no minimum.
using ByEdition = std::array<std::uint64_t, 5>;

constexpr ByEdition from_edition(std::size_t first, std::uint64_t figure) {
  ByEdition figures{};
  for (std::size_t i = first; i < figures.size(); ++i) figures.at(i) = figure;
  return figures;
}
constexpr ByEdition always(std::uint64_t figure) { return from_edition(0, figure); }
constexpr ByEdition from_1_2(std::uint64_t figure) { return from_edition(2, figure); }
constexpr ByEdition from_2_0(std::uint64_t figure) { return from_edition(3, figure); }

// What a minimum depends on. All but images are mandatory in 2.x and optional in 3.x.
enum class Needs { nothing, images, read_write_images, variables, pipes, device_enqueue };

struct Minimum {
  std::string_view property;
  Needs needs;
  ByEdition full;
  std::optional<ByEdition> embedded;  // where it differs

  // Ordinary programs take the limits of kernels and plain images for granted, and no others.
  Impact impact() const {
    if (property.find("ALIGN") != std::string_view::npos) return Impact::cosmetic;
    const bool seldom_used = needs > Needs::images || property == "PRINTF_BUFFER_SIZE" ||
                             property == "MAX_NAMED_BARRIER_COUNT_KHR";
    return seldom_used ? Impact::edge : Impact::common;
  }
};

constexpr Minimum kMinimums[] = {
    {"MAX_COMPUTE_UNITS", Needs::nothing, always(1)},
    {"MAX_WORK_ITEM_DIMENSIONS", Needs::nothing, always(3)},
    {"MAX_WORK_GROUP_SIZE", Needs::nothing, always(1)},
    {"MAX_PARAMETER_SIZE", Needs::nothing, {256, 1024, 1024, 1024, 1024}, always(256)},
    {"MEM_BASE_ADDR_ALIGN", Needs::nothing, from_edition(1, 1024), from_edition(1, 512)},
    {"MIN_DATA_TYPE_ALIGN_SIZE", Needs::nothing, {0, 128}},
    {"MAX_CONSTANT_BUFFER_SIZE", Needs::nothing, always(64 * kKiB), always(kKiB)},
    {"MAX_CONSTANT_ARGS", Needs::nothing, always(8), always(4)},
    {"LOCAL_MEM_SIZE", Needs::nothing, {16384, 32768, 32768, 32768, 32768}, always(kKiB)},
    {"PRINTF_BUFFER_SIZE", Needs::nothing, from_1_2(kMiB), from_1_2(kKiB)},
    {"MAX_NAMED_BARRIER_COUNT_KHR", Needs::nothing, from_2_0(8)},
    {"MAX_READ_IMAGE_ARGS", Needs::images, always(128), always(8)},
    {"MAX_WRITE_IMAGE_ARGS", Needs::images, {8, 8, 8, 64, 64}, ByEdition{1, 1, 1, 8, 8}},
    {"MAX_READ_WRITE_IMAGE_ARGS", Needs::read_write_images, from_2_0(64), from_2_0(8)},
    {"IMAGE2D_MAX_WIDTH", Needs::images, {8192, 8192, 8192, 16384, 16384}, always(2048)},
    {"IMAGE2D_MAX_HEIGHT", Needs::images, {8192, 8192, 8192, 16384, 16384}, always(2048)},
    {"IMAGE3D_MAX_WIDTH", Needs::images, always(2048), from_2_0(2048)},
    {"IMAGE3D_MAX_HEIGHT", Needs::images, always(2048), from_2_0(2048)},
    {"IMAGE3D_MAX_DEPTH", Needs::images, always(2048), from_2_0(2048)},
    {"IMAGE_MAX_BUFFER_SIZE", Needs::images, from_1_2(65536), from_1_2(2048)},
    {"IMAGE_MAX_ARRAY_SIZE", Needs::images, from_1_2(2048), from_1_2(256)},
    {"MAX_SAMPLERS", Needs::images, always(16), always(8)},
    {"MAX_GLOBAL_VARIABLE_SIZE", Needs::variables, from_2_0(64 * kKiB)},
    {"MAX_PIPE_ARGS", Needs::pipes, from_2_0(16)},
    {"PIPE_MAX_ACTIVE_RESERVATIONS", Needs::pipes, from_2_0(1)},
    {"PIPE_MAX_PACKET_SIZE", Needs::pipes, from_2_0(1024)},
    {"QUEUE_ON_DEVICE_PREFERRED_SIZE", Needs::device_enqueue, from_2_0(16 * kKiB)},
    {"QUEUE_ON_DEVICE_MAX_SIZE", Needs::device_enqueue, from_2_0(256 * kKiB), from_2_0(64 * kKiB)},
    {"MAX_ON_DEVICE_QUEUES", Needs::device_enqueue, from_2_0(1)},
    {"MAX_ON_DEVICE_EVENTS", Needs::device_enqueue, from_2_0(1024)},
};

std::size_t edition_column(const Inspection& at) {
  constexpr Version kLaterColumns[] = {{1, 1}, {1, 2}, {2, 0}, {3, 0}};
  return std::count_if(std::begin(kLaterColumns), std::end(kLaterColumns),
                       [&](Version first) { return at.since(first); });
}

bool binds(const Inspection& at, Needs needs, std::uint64_t value) {
  const bool images = at.flag("IMAGE_SUPPORT") == true;
  const bool mandatory = !at.since({3, 0});
  switch (needs) {
    case Needs::nothing:
      return true;
    case Needs::images:
      return images;
    case Needs::read_write_images:
      return images && (mandatory || value != 0);
    case Needs::variables:
      return mandatory || value != 0;
    case Needs::pipes:
      return mandatory || at.flag("PIPE_SUPPORT").value_or(value != 0);
    case Needs::device_enqueue:
      return mandatory || at.has_bits("DEVICE_ENQUEUE_CAPABILITIES", CL_DEVICE_QUEUE_SUPPORTED)
                              .value_or(value != 0);
  }
  return false;
}

// A profile that is not known gets the embedded figures, which are the lower.
std::uint64_t least_figure(const Inspection& at, const Minimum& minimum) {
  const bool wide_alignment =
      minimum.property == "MEM_BASE_ADDR_ALIGN" && at.lists("cles_khr_int64") == true;
  const bool full = at.is_full_profile() || wide_alignment;
  return (full ? minimum.full : minimum.embedded.value_or(minimum.full)).at(edition_column(at));
}

// Where the conformance tests ask for less than the text does, a certified device can miss it.
std::optional<std::uint64_t> conformance_floor(const Inspection& at, std::string_view property) {
  if (property.starts_with("IMAGE2D_") && at.is_full_profile()) {
    if (at.since({2, 0})) return 8192;
    if (!at.since({1, 1})) return 4096;
  }
  if (property == "MAX_WRITE_IMAGE_ARGS" && at.since({2, 0})) return at.is_full_profile() ? 8 : 1;
  return std::nullopt;
}

// `remark` follows the figure.
void fall_short(Inspection& at, std::string_view property, std::uint64_t least,
                std::string_view remark = {}, Grade grade = Severity::error) {
  const std::string name = at.full_name(property);
  const bool embedded = is_embedded(at.properties);
  at.cite("below-minimum", name,
          fmt::format("{}; {}{} requires at least {}{}", at.stated(property), at.edition(),
                      embedded ? " embedded" : "",
                      exact_and_scaled(least, find_property(name)->unit), remark),
          grade, embedded ? "API specification, section 4.2 and the Embedded Profile chapter" : "");
}

void hold_to(Inspection& at, const Minimum& minimum) {
  const auto value = at.number(minimum.property);
  const std::uint64_t least = least_figure(at, minimum);
  if (!value || *value >= least || !binds(at, minimum.needs, *value)) return;
  if (const auto floor = conformance_floor(at, minimum.property); floor && value >= floor) {
    fall_short(at, minimum.property, least,
               fmt::format(", though its conformance tests accept {}", grouped(*floor)),
               {Severity::warning, Impact::edge});
    return;
  }
  const Grade grade{Severity::error, minimum.impact()};
  fall_short(at, minimum.property, least, "", grade);
  if (minimum.needs == Needs::variables && value == 64000 && at.is_on("Portable Computing")) {
    at.add("below-minimum", at.full_name(minimum.property), grade,
           "PoCL reports this figure on purpose, to keep clear of a crash in LLVM.");
  }
}

void hold_allocation(Inspection& at) {
  constexpr std::uint64_t kRounding = 16 * kKiB;  // drivers round the quarter down to a page
  const auto value = at.number("MAX_MEM_ALLOC_SIZE");
  if (!value) return;
  const bool modern = at.since({2, 0});
  const std::uint64_t flat = modern ? 32 * kMiB : at.is_full_profile() ? 128 * kMiB : kMiB;
  const std::uint64_t quarter = at.number("GLOBAL_MEM_SIZE").value_or(0) / 4;
  const std::uint64_t share = modern ? std::min(quarter, kGiB) : quarter;
  if (*value >= flat && (*value >= share || share - *value <= kRounding)) return;
  // The conformance tests ask only for the flat figure, and from 2.0 nothing asks for over 1 GiB.
  const Impact impact = *value < flat   ? Impact::common
                        : *value < kGiB ? Impact::edge
                                        : Impact::cosmetic;
  fall_short(at, "MAX_MEM_ALLOC_SIZE", std::max(flat, share),
             share == quarter && share > flat ? ", a quarter of global memory" : "",
             {Severity::error, impact});
}

void hold_work_items(Inspection& at) {
  const auto sizes = at.properties.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES");
  if (sizes && std::find(sizes->begin(), sizes->end(), 0) != sizes->end()) {
    fall_short(at, "MAX_WORK_ITEM_SIZES", 1, " in each dimension");
  }
  const bool sub_groups_are_core = at.within({2, 1}, {2, 2}) || at.since({3, 1});
  if (sub_groups_are_core && at.number("MAX_NUM_SUB_GROUPS") == 0) {
    fall_short(at, "MAX_NUM_SUB_GROUPS", 1, "", {Severity::error, Impact::edge});
  }
}

}  // namespace

void inspect_minimums(Inspection& at) {
  if (at.is_custom() || !at.since({1, 0})) return;
  hold_allocation(at);
  hold_work_items(at);
  for (const Minimum& minimum : kMinimums) hold_to(at, minimum);
}

}  // namespace clprobe
