// The specification's minimums, by the device's own version and profile.

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "catalog/minimums.h"
#include "catalog/value_text.h"
#include "model/lists.h"
#include "model/units.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

// Ordinary programs take the limits of kernels and plain images for granted, and no others.
Impact impact_of(const Minimum& minimum) {
  if (minimum.property.find("ALIGN") != std::string_view::npos) return Impact::cosmetic;
  const bool seldom_used = minimum.given > Given::images ||
                           minimum.property == "PRINTF_BUFFER_SIZE" ||
                           minimum.property == "MAX_NAMED_BARRIER_COUNT_KHR";
  return seldom_used ? Impact::edge : Impact::common;
}

bool binds(const Inspection& at, Given given, std::uint64_t value) {
  const bool images = at.flag("IMAGE_SUPPORT") == true;
  const bool mandatory = !at.since({3, 0});
  switch (given) {
    case Given::nothing:
      return true;
    case Given::images:
      return images;
    case Given::read_write_images:
      return images && (mandatory || value != 0);
    case Given::variables:
      return mandatory || value != 0;
    case Given::pipes:
      return mandatory || at.flag("PIPE_SUPPORT").value_or(value != 0);
    case Given::device_enqueue:
      return mandatory || at.has_bits("DEVICE_ENQUEUE_CAPABILITIES", CL_DEVICE_QUEUE_SUPPORTED)
                              .value_or(value != 0);
  }
  return false;
}

// A profile that is not known gets the embedded figures, which are the lower.
std::uint64_t least_figure(const Inspection& at, const Minimum& minimum) {
  const bool wide_alignment =
      minimum.property == "MEM_BASE_ADDR_ALIGN" && at.lists("cles_khr_int64") == true;
  return minimum.figure(opencl_version(at.properties).value_or(Version{1, 0}),
                        at.is_full_profile() || wide_alignment);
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
  if (!value || *value >= least || !binds(at, minimum.given, *value)) return;
  if (const auto floor = conformance_floor(at, minimum.property); floor && value >= floor) {
    fall_short(at, minimum.property, least,
               fmt::format(", though its conformance tests accept {}", grouped(*floor)),
               {Severity::warning, Impact::edge});
    return;
  }
  const Grade grade{Severity::error, impact_of(minimum)};
  fall_short(at, minimum.property, least, "", grade);
  if (minimum.given == Given::variables && value == 64000 && at.is_on("Portable Computing")) {
    at.add("below-minimum", at.full_name(minimum.property), grade,
           "PoCL reports this figure on purpose, to keep clear of a crash in LLVM.");
  }
}

void hold_allocation(Inspection& at, const Minimum& minimum) {
  constexpr std::uint64_t kRounding = 16 * kKiB;  // drivers round the quarter down to a page
  const auto value = at.number("MAX_MEM_ALLOC_SIZE");
  if (!value) return;
  const bool modern = at.since({2, 0});
  const std::uint64_t flat = least_figure(at, minimum);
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
  if (sizes && contains(*sizes, 0)) {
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
  const Minimum& allocation = *find_minimum("CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  hold_allocation(at, allocation);
  hold_work_items(at);
  for (const Minimum& minimum : specified_minimums()) {
    if (&minimum != &allocation) hold_to(at, minimum);
  }
}

}  // namespace clprobe
