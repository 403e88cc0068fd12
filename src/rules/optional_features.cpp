// In OpenCL 3.x each optional feature shows in several places, and they must agree.

#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>

#include "catalog/value_text.h"
#include "model/lists.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

constexpr std::uint64_t kAnyBit = ~std::uint64_t{0};

// Features go by their macro's name, less "__opencl_c_".
struct OptionalFeature {
  std::string_view name;
  std::string_view indicator;  // a property, or an extension
  std::uint64_t bits = kAnyBit;
  std::string_view zero_without;  // properties that are 0 or false when it is absent
  std::string_view builds_on;     // other features
};

constexpr OptionalFeature kOptionalFeatures[] = {
    {"images", "IMAGE_SUPPORT", kAnyBit,
     "IMAGE2D_MAX_WIDTH IMAGE2D_MAX_HEIGHT IMAGE3D_MAX_WIDTH IMAGE3D_MAX_HEIGHT IMAGE3D_MAX_DEPTH "
     "IMAGE_MAX_BUFFER_SIZE IMAGE_MAX_ARRAY_SIZE MAX_READ_IMAGE_ARGS MAX_WRITE_IMAGE_ARGS "
     "MAX_SAMPLERS"},
    {"read_write_images", "MAX_READ_WRITE_IMAGE_ARGS", kAnyBit, "", "images"},
    {"3d_image_writes", "cl_khr_3d_image_writes", kAnyBit, "", "images"},
    {"fp64", "DOUBLE_FP_CONFIG"},
    {"generic_address_space", "GENERIC_ADDRESS_SPACE_SUPPORT"},
    {"program_scope_global_variables", "MAX_GLOBAL_VARIABLE_SIZE", kAnyBit,
     "GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE"},
    {"pipes", "PIPE_SUPPORT", kAnyBit,
     "MAX_PIPE_ARGS PIPE_MAX_ACTIVE_RESERVATIONS PIPE_MAX_PACKET_SIZE", "generic_address_space"},
    {"device_enqueue", "DEVICE_ENQUEUE_CAPABILITIES", CL_DEVICE_QUEUE_SUPPORTED,
     "DEVICE_ENQUEUE_CAPABILITIES QUEUE_ON_DEVICE_PROPERTIES QUEUE_ON_DEVICE_PREFERRED_SIZE "
     "QUEUE_ON_DEVICE_MAX_SIZE MAX_ON_DEVICE_QUEUES MAX_ON_DEVICE_EVENTS",
     "generic_address_space program_scope_global_variables"},
    {"subgroups", "MAX_NUM_SUB_GROUPS", kAnyBit,
     "SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS cl_khr_subgroups"},
    {"work_group_collective_functions", "WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT"},
    {"atomic_order_acq_rel", "ATOMIC_MEMORY_CAPABILITIES", CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
    {"atomic_order_seq_cst", "ATOMIC_MEMORY_CAPABILITIES", CL_DEVICE_ATOMIC_ORDER_SEQ_CST},
    {"atomic_scope_device", "ATOMIC_MEMORY_CAPABILITIES", CL_DEVICE_ATOMIC_SCOPE_DEVICE},
    {"atomic_scope_all_devices", "ATOMIC_MEMORY_CAPABILITIES", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES},
    {"integer_dot_product_input_4x8bit_packed", "INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", 1},
    {"integer_dot_product_input_4x8bit", "INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", 2},
    {"kernel_clock_scope_device", "KERNEL_CLOCK_CAPABILITIES_KHR", 1},
    {"kernel_clock_scope_work_group", "KERNEL_CLOCK_CAPABILITIES_KHR", 2},
    {"kernel_clock_scope_sub_group", "KERNEL_CLOCK_CAPABILITIES_KHR", 4},
};

std::optional<bool> indicates(const Inspection& at, std::string_view indicator,
                              std::uint64_t bits = kAnyBit) {
  if (indicator.starts_with("cl")) return at.lists(indicator);
  if (const auto number = at.number(indicator)) return (*number & bits) != 0;
  return at.flag(indicator);
}

std::string indication(const Inspection& at, std::string_view indicator,
                       std::uint64_t bits = kAnyBit) {
  if (bits != kAnyBit && at.number(indicator)) {
    const std::string name = at.full_name(indicator);
    return fmt::format("{} {} {}", name, at.has_bits(indicator, bits) == true ? "has" : "lacks",
                       bit_names(find_property(name)->constants, bits));
  }
  if (!indicator.starts_with("cl")) return at.stated(indicator);
  return fmt::format("{} is {}", indicator, at.lists(indicator) == true ? "listed" : "not listed");
}

void mismatch(Inspection& at, std::string_view subject, const std::string& sentence) {
  // Appendix H does not have the features that came with extensions. The table of queries does.
  const bool is_of_extension = subject.starts_with("__opencl_c_kernel_clock") ||
                               subject.starts_with("__opencl_c_integer_dot_product");
  at.cite("feature-mismatch", subject, sentence, Severity::warning,
          is_of_extension ? "" : kOptionalFeaturesSection);
}

void compare_with_macro(Inspection& at, const std::string& macro, bool present,
                        const std::string& evidence) {
  if (at.flag("COMPILER_AVAILABLE") != true || at.has_feature(macro) != !present) return;
  mismatch(at, macro,
           fmt::format("{}, but CL_DEVICE_OPENCL_C_FEATURES {} {}; the two must agree", evidence,
                       present ? "lacks" : "has", macro));
}

void check_optional(Inspection& at, const OptionalFeature& feature) {
  const auto present = indicates(at, feature.indicator, feature.bits);
  if (!present) return;
  const std::string macro = fmt::format("__opencl_c_{}", feature.name);
  const std::string evidence = indication(at, feature.indicator, feature.bits);
  compare_with_macro(at, macro, *present, evidence);

  std::vector<std::string> against;
  if (*present) {
    const std::vector<std::string> bases = split(feature.builds_on);
    for (const OptionalFeature& base : kOptionalFeatures) {
      if (contains(bases, base.name) && indicates(at, base.indicator, base.bits) == false) {
        against.push_back(indication(at, base.indicator));
      }
    }
  } else {
    for (const std::string& leftover : split(feature.zero_without)) {
      if (indicates(at, leftover) == true) against.push_back(indication(at, leftover));
    }
  }
  if (against.empty()) return;
  mismatch(at, macro,
           fmt::format("{}, but {}; {}", evidence, join(against, " and "),
                       *present ? "the first feature needs the others"
                                : "an absent feature must leave these at 0 or unset"));
}

void check_longs(Inspection& at) {
  const std::string macro = "__opencl_c_int64";
  if (at.is_full_profile()) {
    compare_with_macro(at, macro, true, "The full profile has 64-bit integers");
    return;
  }
  const auto listed = at.lists("cles_khr_int64");
  if (!listed || !is_embedded(at.properties)) return;
  compare_with_macro(at, macro, *listed, indication(at, "cles_khr_int64"));
  if (!*listed && at.number("ADDRESS_BITS") == 64) {
    mismatch(at, macro,
             at.stated("ADDRESS_BITS") +
                 ", but cles_khr_int64 is not listed; 64-bit pointers need 64-bit integers");
  }
}

// The weakest order and scope are required outright, so only the steps above them are checked.
void check_atomic_steps(Inspection& at, std::string_view property) {
  constexpr std::pair<std::uint64_t, std::uint64_t> kSteps[] = {
      {CL_DEVICE_ATOMIC_ORDER_SEQ_CST, CL_DEVICE_ATOMIC_ORDER_ACQ_REL},
      {CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, CL_DEVICE_ATOMIC_SCOPE_DEVICE}};
  for (const auto& [stronger, weaker] : kSteps) {
    if (at.has_bits(property, stronger) != true || at.has_bits(property, weaker) == true) continue;
    at.cite("inconsistent-values", at.full_name(property),
            fmt::format("{} has {} without {}, which it implies", at.full_name(property),
                        bit_names(kAtomics, stronger), bit_names(kAtomics, weaker)));
  }
}

// Empty arguments match anything.
bool offers_format(const Inspection& at, std::string_view image_type, std::string_view access,
                   std::string_view format_start) {
  const auto matches = [&](const ImageFormats& list) {
    return list.image_type.ends_with(image_type) && list.access.ends_with(access) &&
           std::ranges::any_of(list.formats, [&](const std::string& name) {
             return name.starts_with(format_start);
           });
  };
  return std::ranges::any_of(at.device->image_formats, matches);
}

void check_format_lists(Inspection& at) {
  const auto forbid = [&](std::string_view subject, std::string_view indicator, bool offered,
                          std::string_view formats) {
    if (!offered || indicates(at, indicator) != false) return;
    mismatch(at, subject,
             fmt::format("{}, but the device offers {}; an absent feature must have none",
                         indication(at, indicator), formats));
  };
  forbid("__opencl_c_read_write_images", "MAX_READ_WRITE_IMAGE_ARGS",
         offers_format(at, "", "KERNEL_READ_AND_WRITE", ""), "formats to read and write at once");
  forbid("__opencl_c_3d_image_writes", "cl_khr_3d_image_writes",
         offers_format(at, "IMAGE3D", "WRITE_ONLY", ""), "writable 3D formats");
  forbid("cl_khr_depth_images", "cl_khr_depth_images", offers_format(at, "", "", "CL_DEPTH/"),
         "depth formats");
}

}  // namespace

void inspect_optional_features(Inspection& at) {
  if (at.is_custom() || !at.since({3, 0})) return;
  for (const OptionalFeature& feature : kOptionalFeatures) check_optional(at, feature);
  check_longs(at);
  check_atomic_steps(at, "ATOMIC_MEMORY_CAPABILITIES");
  check_atomic_steps(at, "ATOMIC_FENCE_CAPABILITIES");
  check_format_lists(at);
}

}  // namespace clprobe
