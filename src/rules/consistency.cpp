// Values that must be among those allowed, or agree with another, in any version.

#include <CL/cl.h>
#include <fmt/format.h>

#include <bit>
#include <initializer_list>

#include "catalog/properties.h"
#include "model/lists.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

void reject_value(Inspection& at, std::string_view property, std::string_view rule) {
  at.cite("invalid-value", at.full_name(property),
          fmt::format("{}; {}", at.stated(property), rule));
}

void allow_only(Inspection& at, std::string_view property,
                std::initializer_list<std::uint64_t> allowed, std::string_view rule) {
  const auto value = at.number(property);
  if (value && !contains(allowed, *value)) {
    reject_value(at, property, rule);
  }
}

void disagree(Inspection& at, std::string_view property, std::string_view other,
              std::string_view rule, Grade grade = Severity::error) {
  at.cite("inconsistent-values", at.full_name(property),
          fmt::format("{}, but {}; {}", at.stated(property), at.stated(other), rule), grade);
}

void check_enumerations(Inspection& at) {
  allow_only(at, "ADDRESS_BITS", {32, 64}, "it must be 32 or 64");
  allow_only(at, "GLOBAL_MEM_CACHE_TYPE", {CL_NONE, CL_READ_ONLY_CACHE, CL_READ_WRITE_CACHE},
             "it must be CL_NONE, CL_READ_ONLY_CACHE or CL_READ_WRITE_CACHE");
  if (!at.is_custom()) {
    allow_only(at, "LOCAL_MEM_TYPE", {CL_LOCAL, CL_GLOBAL}, "it must be CL_LOCAL or CL_GLOBAL");
  }
}

void check_identity(Inspection& at) {
  if (const auto type = at.number("TYPE")) {
    const bool one_type = std::has_single_bit(*type) && *type != CL_DEVICE_TYPE_DEFAULT;
    if (*type == 0 || (!one_type && (at.is_custom() || at.since({3, 1})))) {
      reject_value(at, "TYPE", "it must be one type, and not CL_DEVICE_TYPE_DEFAULT");
    } else if (!one_type && at.since({3, 0})) {
      at.cite(
          "unusual-value", "CL_DEVICE_TYPE",
          at.stated("TYPE") + "; revisions from 3.0.16 allow only one type, and not the default",
          Severity::note);
    }
  }
  // Khronos counts its own ids up from 0x10000.
  if (at.since({2, 2}) && at.number("VENDOR_ID") > 0x1FFFFU) {
    at.cite("unusual-value", "CL_DEVICE_VENDOR_ID",
            at.stated("VENDOR_ID") + ", which looks like neither a PCI nor a Khronos vendor id",
            Severity::note);
  }
  const auto nodes = at.number("NODE_MASK_KHR");
  if (at.flag("LUID_VALID_KHR") == true && nodes && !std::has_single_bit(*nodes)) {
    reject_value(at, "NODE_MASK_KHR", "with a valid LUID it must have exactly one bit set");
  }
}

void check_execution(Inspection& at) {
  if (at.flag("COMPILER_AVAILABLE") == true && at.flag("LINKER_AVAILABLE") == false &&
      at.since({1, 2}) && !at.is_full_profile()) {
    disagree(at, "LINKER_AVAILABLE", "COMPILER_AVAILABLE", "a compiler needs a linker",
             {Severity::error, Impact::edge});
  }
  const auto sizes = at.properties.numbers("CL_DEVICE_MAX_WORK_ITEM_SIZES");
  const auto dimensions = at.number("MAX_WORK_ITEM_DIMENSIONS");
  if (sizes && dimensions && sizes->size() != *dimensions && at.has_whole_lists()) {
    disagree(at, "MAX_WORK_ITEM_SIZES", "MAX_WORK_ITEM_DIMENSIONS",
             "there must be one size for each dimension");
  }
  constexpr const char* kProgress = "SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS";
  if (at.since({2, 1}) && at.lists("cl_khr_subgroups") == true && at.flag(kProgress) == false) {
    at.cite("inconsistent-values", at.full_name(kProgress),
            at.stated(kProgress) + ", but cl_khr_subgroups is listed, and requires it");
  }
}

void check_partitioning(Inspection& at) {
  if (!at.since({1, 2})) return;
  const auto units = at.number("MAX_COMPUTE_UNITS");
  if (units && at.number("PARTITION_MAX_SUB_DEVICES") > units) {
    disagree(at, "PARTITION_MAX_SUB_DEVICES", "MAX_COMPUTE_UNITS",
             "there can be no more sub-devices than compute units");
  }
  const auto ways = at.properties.numbers("CL_DEVICE_PARTITION_PROPERTIES");
  // Text does not show an empty list apart from a lone 0.
  if (ways && ways->empty() && at.is_live()) {
    reject_value(at, "PARTITION_PROPERTIES", "a device that cannot be split must give a single 0");
  }
  if (ways && at.is_nonzero("PARTITION_AFFINITY_DOMAIN") == true &&
      !contains(*ways, CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN)) {
    disagree(at, "PARTITION_AFFINITY_DOMAIN", "PARTITION_PROPERTIES",
             "a device that cannot be split by affinity should give 0", Severity::warning);
  }
  if (at.flag("PARENT_DEVICE") == true) {
    at.cite("invalid-value", "CL_DEVICE_PARENT_DEVICE",
            "CL_DEVICE_PARENT_DEVICE is set; for a root device it must be NULL");
  }
  allow_only(at, "REFERENCE_COUNT", {1}, "for a root device it must be 1");
  const auto split_as = at.properties.numbers("CL_DEVICE_PARTITION_TYPE");
  if (split_as && !split_as->empty() && *split_as != std::vector<std::uint64_t>{0}) {
    reject_value(at, "PARTITION_TYPE", "for a root device it must be empty or a single 0");
  }
}

void check_vector_widths(Inspection& at, std::string_view type, std::string_view extension,
                         std::optional<bool> supported) {
  if (!supported) return;
  std::vector<std::string> wrong;
  for (const char* kind : {"PREFERRED", "NATIVE"}) {
    const std::string property = fmt::format("{}_VECTOR_WIDTH_{}", kind, type);
    const bool is_defined = is_available(*find_property(at.full_name(property)), at.properties);
    if (is_defined && at.is_nonzero(property) == !*supported) wrong.push_back(at.stated(property));
  }
  if (wrong.empty()) return;
  if (*supported) {
    at.add("inconsistent-values", extension, Severity::warning,
           fmt::format("{}; with {} the conformance tests expect a width above 0.",
                       join(wrong, " and "), extension));
  } else {
    at.cite("inconsistent-values", extension,
            fmt::format("{}; without {} the width must be 0", join(wrong, " and "), extension));
  }
}

void check_vectors(Inspection& at) {
  check_vector_widths(at, "HALF", "cl_khr_fp16", at.lists("cl_khr_fp16"));
  // AMD's own extension brings doubles too, without the standard one's promises.
  if (at.has_doubles() == true || at.lists("cl_amd_fp64") != true) {
    check_vector_widths(at, "DOUBLE", "cl_khr_fp64", at.has_doubles());
  }
}

void check_image_alignments(Inspection& at) {
  if (!at.since({2, 0}) || at.is_custom()) return;
  const auto from_buffer =
      at.since({3, 0}) ? at.lists("cl_khr_image2d_from_buffer") : at.flag("IMAGE_SUPPORT");
  for (const char* property : {"IMAGE_PITCH_ALIGNMENT", "IMAGE_BASE_ADDRESS_ALIGNMENT"}) {
    const auto value = at.number(property);
    if (!value || !from_buffer) continue;
    if (*from_buffer && !std::has_single_bit(*value)) {
      reject_value(at, property, "with 2D images from buffers it must be a power of 2");
    } else if (!*from_buffer && *value != 0) {
      reject_value(at, property,
                   at.since({3, 0}) ? "without cl_khr_image2d_from_buffer it must be 0"
                                    : "without images it must be 0");
    }
  }
}

void check_svm(Inspection& at) {
  const std::uint64_t svm = at.number("SVM_CAPABILITIES").value_or(0);
  const bool fine =
      (svm & (CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_SYSTEM)) != 0;
  const bool coarse = (svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0;
  if (fine ? !coarse : (svm & CL_DEVICE_SVM_ATOMICS) != 0) {
    at.add("unusual-value", "CL_DEVICE_SVM_CAPABILITIES", Severity::note,
           at.stated("SVM_CAPABILITIES") +
               ": a stronger kind of sharing without the weaker kind that it builds on.");
  }
}

void check_against_platform(Inspection& at) {
  const Properties& platform = at.platform.properties;
  if (at.is_full_profile() && platform.text("CL_PLATFORM_PROFILE") == "EMBEDDED_PROFILE") {
    at.cite("inconsistent-values", "CL_DEVICE_PROFILE",
            at.stated("PROFILE") + ", but an embedded platform may have only embedded devices");
  }
  const auto version = opencl_version(platform);
  if (version && opencl_version(at.properties) > version) {
    at.add("unusual-value", "CL_DEVICE_VERSION", Severity::note,
           fmt::format("{}, above its platform's {}; the newer calls may be missing.",
                       at.stated("VERSION"), version->text()));
  }
}

}  // namespace

void inspect_consistency(Inspection& at) {
  check_enumerations(at);
  check_identity(at);
  check_execution(at);
  check_partitioning(at);
  check_vectors(at);
  check_image_alignments(at);
  check_svm(at);
  check_against_platform(at);
}

}  // namespace clprobe
