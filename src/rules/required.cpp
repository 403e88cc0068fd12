// The capabilities and the extension names that a device must have.

#include <CL/cl.h>
#include <fmt/format.h>

#include "catalog/value_text.h"
#include "model/text.h"
#include "rules/inspection.h"

namespace clprobe {
namespace {

void require_bits(Inspection& at, std::string_view property, std::uint64_t bits,
                  std::string_view condition = {}, Grade grade = Severity::error) {
  if (at.has_bits(property, bits) != false) return;
  const std::string name = at.full_name(property);
  const std::string lacking =
      bit_names(find_property(name)->constants, bits & ~*at.number(property));
  at.cite("missing-capability", name,
          fmt::format("{}, without {}, which {} requires{}", at.stated(property), lacking,
                      at.edition(), condition),
          grade);
}

void require_floating_point(Inspection& at) {
  constexpr std::uint64_t kNearest = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN;
  const auto rounds_to_zero = [&](const char* property) {
    return at.has_bits(property, CL_FP_ROUND_TO_ZERO) == true;
  };
  if (at.is_full_profile()) {
    require_bits(at, "SINGLE_FP_CONFIG", kNearest);
  } else if (!rounds_to_zero("SINGLE_FP_CONFIG")) {
    require_bits(at, "SINGLE_FP_CONFIG", CL_FP_ROUND_TO_NEAREST, " unless it rounds to zero");
  }
  if (at.has_doubles() == true) {
    const std::uint64_t directed = at.since({2, 0}) ? 0 : CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF;
    require_bits(at, "DOUBLE_FP_CONFIG", kNearest | CL_FP_FMA | CL_FP_DENORM | directed,
                 " of a device with doubles");
  }
  if (at.lists("cl_khr_fp16") == true && !rounds_to_zero("HALF_FP_CONFIG")) {
    require_bits(at, "HALF_FP_CONFIG", kNearest, " with cl_khr_fp16 unless it rounds to zero");
  }
}

void require_queues(Inspection& at) {
  require_bits(at, "EXECUTION_CAPABILITIES", CL_EXEC_KERNEL, "", {Severity::error, Impact::common});
  require_bits(at, "QUEUE_PROPERTIES", CL_QUEUE_PROFILING_ENABLE);
  if (at.within({2, 0}, {2, 2}) ||
      at.has_bits("DEVICE_ENQUEUE_CAPABILITIES", CL_DEVICE_QUEUE_SUPPORTED) == true) {
    require_bits(at, "QUEUE_ON_DEVICE_PROPERTIES",
                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE,
                 " for device-side enqueue");
  }
  require_bits(at, "COMMAND_BUFFER_SUPPORTED_QUEUE_PROPERTIES_KHR", CL_QUEUE_PROFILING_ENABLE,
               " with the experimental cl_khr_command_buffer", Severity::warning);
}

void require_memory_model(Inspection& at) {
  constexpr std::uint64_t kRelaxed =
      CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP;
  if (at.within({2, 0}, {2, 2})) {
    require_bits(at, "SVM_CAPABILITIES", CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
  } else if (at.since({3, 0})) {
    require_bits(at, "ATOMIC_MEMORY_CAPABILITIES", kRelaxed);
    require_bits(at, "ATOMIC_FENCE_CAPABILITIES", kRelaxed | CL_DEVICE_ATOMIC_ORDER_ACQ_REL);
  }
}

void require_dot_products(Inspection& at) {
  constexpr std::uint64_t kPacked = 1;
  constexpr std::uint64_t kUnpacked = 2;
  constexpr const char* kExtension = "cl_khr_integer_dot_product";
  if (!at.since({3, 1}) && at.lists(kExtension) != true) return;
  const bool revised = extension_version(at.properties, kExtension) >= Version{2, 0};
  require_bits(at, "INTEGER_DOT_PRODUCT_CAPABILITIES_KHR", kPacked | (revised ? kUnpacked : 0),
               " for integer dot products");
}

void require_tools(Inspection& at) {
  if (!at.is_full_profile()) return;
  for (const auto& [tool, impact] :
       {std::pair{"COMPILER_AVAILABLE", Impact::common}, {"LINKER_AVAILABLE", Impact::edge}}) {
    if (at.flag(tool) != false ||
        !is_available(*find_property(at.full_name(tool)), at.properties)) {
      continue;
    }
    at.cite("missing-capability", at.full_name(tool),
            at.stated(tool) + "; the full profile requires CL_TRUE", {Severity::error, impact});
  }
}

void require_names(Inspection& at, std::string_view names, std::string_view condition = {},
                   Severity severity = Severity::error) {
  for (const std::string& name : split(names)) {
    if (at.lists(name) != false) continue;
    at.cite("missing-extension", name,
            fmt::format("CL_DEVICE_EXTENSIONS lacks {}, which {} requires{}", name, at.edition(),
                        condition),
            severity);
  }
}

void require_extensions(Inspection& at) {
  if (!at.since({1, 1})) return;
  const bool disputed = at.within({2, 0}, {2, 2});
  require_names(at, "cl_khr_byte_addressable_store");
  require_names(at,
                "cl_khr_global_int32_base_atomics cl_khr_global_int32_extended_atomics "
                "cl_khr_local_int32_base_atomics cl_khr_local_int32_extended_atomics",
                disputed ? ", though its original text left the name out" : "",
                disputed ? Severity::warning : Severity::error);
  if (at.has_doubles() == true) require_names(at, "cl_khr_fp64", " of a device with doubles");
  if (at.within({2, 0}, {2, 2}) && at.flag("IMAGE_SUPPORT") == true) {
    require_names(at, "cl_khr_3d_image_writes cl_khr_depth_images cl_khr_image2d_from_buffer",
                  " of a device with images");
  }
  if (at.since({3, 1})) {
    require_names(at,
                  "cl_khr_device_uuid cl_khr_extended_bit_ops cl_khr_integer_dot_product "
                  "cl_khr_spirv_queries cl_khr_subgroup_extended_types cl_khr_subgroup_rotate "
                  "cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative "
                  "cl_khr_suggested_local_work_size");
  }
}

void require_embedded_longs(Inspection& at) {
  if (!is_embedded(at.properties) || !at.since({1, 1})) return;
  if (at.has_doubles() == true && at.lists("cles_khr_int64") == false) {
    at.cite(
        "missing-extension", "cles_khr_int64",
        "CL_DEVICE_EXTENSIONS lacks cles_khr_int64, which an embedded device with doubles needs",
        Severity::error, kEmbeddedSection);
  }
}

}  // namespace

void inspect_required(Inspection& at) {
  if (at.is_custom() || !at.since({1, 0})) return;
  require_floating_point(at);
  require_queues(at);
  require_memory_model(at);
  require_dot_products(at);
  require_tools(at);
  require_extensions(at);
  require_embedded_longs(at);
}

}  // namespace clprobe
